"""Starting Python, importing helpers and making a first check, beside importing NumPy alone."""

import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

from .timing import heading, race, row

CHECK = (
    "import numpy as np\nfrom helpers import check\ndef sigmoid(x):\n    return 1 / (1 + np.exp({}))\ncheck(sigmoid)"
)
PROGRAMS = {"`import numpy`": "import numpy", "a right answer": CHECK.format("-x"), "a wrong one": CHECK.format("x")}


def main():
    with tempfile.TemporaryDirectory() as folder:
        runs = []
        for number, text in enumerate(PROGRAMS.values()):
            Path(folder, f"{number}.py").write_text(text)
            runs.append(partial(subprocess.run, [sys.executable, f"{number}.py"], cwd=folder, check=True))
        times = race(*runs, rounds=21)
    heading("Program", "ms", "Times NumPy's")
    for name, seconds in zip(PROGRAMS, times, strict=True):
        row(name, f"{1000 * seconds:.0f}", f"{seconds / times[0]:.2f}×")
