"""Timing and tables."""

import statistics
import time


def race(*contestants, rounds=5):
    """The median seconds of each function. They take turns, so that a busy moment slows all alike."""
    times = [[] for _ in contestants]
    for _ in range(rounds):
        for own, function in zip(times, contestants, strict=True):
            start = time.perf_counter()
            function()
            own.append(time.perf_counter() - start)
    return [statistics.median(own) for own in times]


def heading(*cells):
    row(*cells)
    print("|" + "---|" * len(cells))


def row(*cells):
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)
