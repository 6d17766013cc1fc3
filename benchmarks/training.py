"""nn_model beside the usual textbook loop and scikit-learn, each in a fresh process."""

import subprocess
import sys
import time
import tracemalloc
import warnings
from statistics import median

import numpy as np

import helpers
from helpers.datasets import make_flower

from .timing import heading, row

CASES = [(400, 4, 10_000), (400, 50, 10_000), (4_000, 4, 10_000), (40_000, 4, 1_000), (40_000, 50, 50)]


def textbook(X, Y, n_h, steps):
    """The loop as courses write it: four functions, np.dot and np.sum, and the cost at every step."""

    def forward(p):
        Z1 = np.dot(p["W1"], X) + p["b1"]
        A1 = np.tanh(Z1)
        Z2 = np.dot(p["W2"], A1) + p["b2"]
        return {"Z1": Z1, "A1": A1, "Z2": Z2, "A2": 1 / (1 + np.exp(-Z2))}

    def cost(A2):
        return np.squeeze(np.sum(np.multiply(np.log(A2), Y) + np.multiply(np.log(1 - A2), 1 - Y)) * (-1 / m))

    def backward(p, c):
        late = c["A2"] - Y
        g = {"W2": (1 / m) * np.dot(late, c["A1"].T), "b2": (1 / m) * np.sum(late, axis=1, keepdims=True)}
        early = np.dot(p["W2"].T, late) * (1 - np.power(c["A1"], 2))
        return g | {"W1": (1 / m) * np.dot(early, X.T), "b1": (1 / m) * np.sum(early, axis=1, keepdims=True)}

    m, p = X.shape[1], helpers.initialize_parameters(2, n_h, 1)
    for _ in range(steps):
        c = forward(p)
        cost(c["A2"])
        g = backward(p, c)
        p = {name: p[name] - 1.2 * g[name] for name in p}
    return p


def scikit_learn():
    from sklearn.neural_network import MLPClassifier

    def fit(X, Y, n_h, steps):
        plain = {"solver": "sgd", "momentum": 0, "alpha": 0, "shuffle": False, "tol": 0, "n_iter_no_change": steps}
        model = MLPClassifier([n_h], "tanh", batch_size=Y.size, learning_rate_init=1.2, max_iter=steps, **plain)
        with warnings.catch_warnings(action="ignore"):
            assert model.fit(X.T, Y[0]).n_iter_ == steps

    return fit


def seconds(who, *case):
    """A fresh process, since what the allocator did for one contestant would carry over to the next."""
    command = [sys.executable, "-m", "benchmarks.training", who, *map(str, case)]
    return float(subprocess.run(command, capture_output=True, text=True, check=True).stdout)


def main():
    heading("Points", "Units", "Steps", "Ours, s", "Textbook loop, s", "Faster by", "scikit-learn, s", "Peak, MB")
    for case in CASES:
        names = ["ours", "textbook"] + ["scikit-learn"] * (case == CASES[0])
        rounds = [[seconds(who, *case) for who in names] for _ in range(5)]
        ours, loop, *library = map(median, zip(*rounds, strict=True))
        data = make_flower(case[0])
        tracemalloc.start()
        helpers.nn_model(*data, case[1], 5)
        peak = tracemalloc.get_traced_memory()[1] / 1e6
        tracemalloc.stop()
        other = f"{library[0]:.2f} ({library[0] / ours:.1f}×)" if library else ""
        row(*(f"{n:,}" for n in case), f"{ours:.2f}", f"{loop:.2f}", f"{loop / ours:.2f}×", other, f"{peak:.2f}")


if __name__ == "__main__":
    who, (m, n_h, steps) = sys.argv[1], map(int, sys.argv[2:])
    train = scikit_learn() if who == "scikit-learn" else {"ours": helpers.nn_model, "textbook": textbook}[who]
    X, Y = make_flower(m)
    np.random.seed(0)
    start = time.perf_counter()
    train(X, Y, n_h, steps)
    print(time.perf_counter() - start)
