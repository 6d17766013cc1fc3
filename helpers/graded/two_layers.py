"""Chapters 6 and 7: a network with one hidden layer, and its training. Examples are columns."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from .activations import sigmoid
from .kinds import Array, Columns, Named
from .logistic import compute_cost


def to_column_form(W: Array, b: Array) -> tuple[Array, Array]:
    """The W and b of a layer `x @ W + b`, rearranged for `W @ X + b`."""
    return W.T, b.reshape(-1, 1)


def hidden_layer(inputs: Columns, W: Array, b: Array) -> Array:
    """The activations of a tanh layer: a row per unit, a column per example."""
    return np.tanh(W @ inputs + b)


def layer_sizes(X: Columns, Y: Columns) -> tuple[int, int, int]:
    """The number of inputs, hidden units and outputs."""
    n_x = X.shape[0]
    n_h = 4
    n_y = Y.shape[0]
    return n_x, n_h, n_y


def initialize_parameters(n_x: int, n_h: int, n_y: int, seed: int = 3) -> Named:
    """Small random weights, and biases of zero."""
    rng = np.random.RandomState(seed)
    W1 = rng.randn(n_h, n_x) * 0.01
    b1 = np.zeros((n_h, 1))
    W2 = rng.randn(n_y, n_h) * 0.01
    b2 = np.zeros((n_y, 1))
    return {"W1": W1, "b1": b1, "W2": W2, "b2": b2}


def forward_propagation(X: Columns, parameters: Named) -> tuple[Array, Named]:
    """The output A2, and a cache of the values that backpropagation needs."""
    W1, b1, W2, b2 = parameters["W1"], parameters["b1"], parameters["W2"], parameters["b2"]
    Z1 = W1.dot(X) + b1  # the same as W1 @ X, and a little quicker on small arrays
    A1 = np.tanh(Z1)
    Z2 = W2.dot(A1) + b2
    A2 = sigmoid(Z2)
    return A2, {"Z1": Z1, "A1": A1, "Z2": Z2, "A2": A2}


def backward_propagation(parameters: Named, cache: Named, X: Columns, Y: Columns) -> Named:
    """The slope of the cost with respect to every weight and bias."""
    m = X.shape[1]
    W2, A1, A2 = parameters["W2"], cache["A1"], cache["A2"]
    dZ2 = A2 - Y
    dW2 = dZ2.dot(A1.T) / m  # P.dot(Q) is the same as P @ Q
    db2 = dZ2.sum(axis=1, keepdims=True) / m
    dZ1 = W2.T.dot(dZ2) * (1 - A1**2)
    dW1 = dZ1.dot(X.T) / m
    db1 = dZ1.sum(axis=1, keepdims=True) / m
    return {"dW1": dW1, "db1": db1, "dW2": dW2, "db2": db2}


def numerical_gradient(f: Callable[[Array], float], x: Array, eps: float = 1e-5) -> Array:
    """The slope of f with respect to each entry of x, by centered differences."""
    gradient = np.zeros(x.shape)
    for index in np.ndindex(x.shape):
        nudge = np.zeros(x.shape)
        nudge[index] = eps
        gradient[index] = (f(x + nudge) - f(x - nudge)) / (2 * eps)
    return gradient


def update_parameters(parameters: Named, grads: Named, learning_rate: float = 1.2) -> Named:
    """The parameters after one step downhill."""
    W1 = parameters["W1"] - learning_rate * grads["dW1"]
    b1 = parameters["b1"] - learning_rate * grads["db1"]
    W2 = parameters["W2"] - learning_rate * grads["dW2"]
    b2 = parameters["b2"] - learning_rate * grads["db2"]
    return {"W1": W1, "b1": b1, "W2": W2, "b2": b2}


def nn_model(
    X: Columns,
    Y: Columns,
    n_h: int,
    num_iterations: int = 10000,
    print_cost: bool = False,
    learning_rate: float = 1.2,
    seed: int = 3,
) -> Named:
    """The parameters of a network with n_h hidden units, trained by gradient descent."""
    n_x, _, n_y = layer_sizes(X, Y)
    parameters = initialize_parameters(n_x, n_h, n_y, seed)
    for i in range(num_iterations):
        A2, cache = forward_propagation(X, parameters)
        grads = backward_propagation(parameters, cache, X, Y)
        parameters = update_parameters(parameters, grads, learning_rate)
        if print_cost and i % 1000 == 0:
            print(f"cost after {i} steps: {compute_cost(A2, Y):.6f}")
    return parameters


def predict(parameters: Named, X: Columns) -> Array:
    """The class, 0 or 1, that the network gives each example."""
    A2, _ = forward_propagation(X, parameters)
    return (A2 > 0.5).astype(int)
