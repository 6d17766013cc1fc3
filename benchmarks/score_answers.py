"""Score the checker on a file of labelled answers: python benchmarks/score_answers.py FILE

Each answer starts with a line `#### right | function | note` or `#### wrong | function | the real cause`.
Verdicts are scored here. Whether a diagnosis names the real cause takes reading, so the two are printed side by side.
"""

import contextlib
import io
import linecache
import re
import statistics
import sys
import time
from pathlib import Path

import numpy as np

import helpers
from helpers.graded import FUNCTIONS


def read_answers(path):
    """(label, function name, note, source) for each answer in the file."""
    chunks = re.split(r"^#### ", Path(path).read_text(encoding="utf-8"), flags=re.M)[1:]
    heads_and_sources = [chunk.split("\n", 1) for chunk in chunks]
    return [(*(part.strip() for part in head.split("|", 2)), source) for head, source in heads_and_sources]


def define(source, **names):
    """Run source as a notebook cell would be run, with NumPy and `names` at hand. Return its variables."""
    filename = f"<cell {hash(source)}>"
    linecache.cache[filename] = (len(source), None, source.splitlines(keepends=True), filename)
    namespace = {"np": np, "__name__": "__main__", **names}
    with contextlib.redirect_stdout(io.StringIO()):
        exec(compile(source, filename, "exec"), namespace)
    return namespace


def answer_to(name, source):
    """The function that source defines, in a notebook where every other exercise is already solved."""
    return notebook_with(name, source)[name]


def notebook_with(name, source):
    return define(source, **{other: getattr(helpers, other) for other in FUNCTIONS if other != name})


def main(path):
    counts, times = {"right": [], "wrong": []}, []
    for number, (label, name, note, source) in enumerate(read_answers(path)):
        notebook = notebook_with(name, source) | {"check": helpers.check}
        start = time.perf_counter()
        result = eval(f"check({name})", notebook)
        times.append((1000 * (time.perf_counter() - start), name))
        counts[label].append(result)
        if result.passed != (label == "right"):
            print(f"{number} WRONG VERDICT on a {label} {name}: {note}\n{source}{result}\n")
        elif label == "wrong":
            print(f"{number} {name}: {note}\n    -> {result.diagnosis}")
    right, wrong = counts["right"], counts["wrong"]
    print(f"\nright answers passed: {sum(r.passed for r in right)} of {len(right)}")
    print(f"wrong answers failed: {sum(not r.passed for r in wrong)} of {len(wrong)}")
    print(f"wrong answers with a diagnosis: {sum(bool(r.diagnosis) for r in wrong)} of {len(wrong)}")
    slowest = ", ".join(f"{name} {ms:.0f}" for ms, name in sorted(times)[-5:])
    print(f"ms per check: median {statistics.median(ms for ms, _ in times):.1f}; slowest {slowest}")


if __name__ == "__main__":
    main(sys.argv[1])
