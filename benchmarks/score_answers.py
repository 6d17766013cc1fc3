"""Score the checker on a file of labelled answers: python -m benchmarks.score_answers FILE

Verdicts are scored here. Whether a diagnosis names the real cause takes reading, so the two are printed side by side.
"""

import statistics
import sys
import time

from tests.support.answers import notebook_with, read_answers


def main(path):
    counts, times = {"right": [], "wrong": []}, []
    for number, (label, name, note, source) in enumerate(read_answers(path)):
        try:
            notebook = notebook_with(name, source)
        except SyntaxError:
            print(f"{number} {name}: left out, since Python itself refuses it before any check")
            continue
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
