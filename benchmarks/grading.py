"""`workbook grade` on full submissions, beside executing the same notebooks with nbclient."""

import csv
import shutil
import subprocess
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import nbformat
import psutil
from nbclient import NotebookClient

from tests.support.answers import write_solved_course
from tests.support.jupyterlab import WORKBOOK

from .timing import heading, row

EXECUTED = 30


def execute(folder):
    for path in sorted(folder.glob("*.ipynb")):
        NotebookClient(nbformat.read(path, 4), timeout=600, resources={"metadata": {"path": folder}}).execute()


def grade(folders, table):
    """Seconds, and the most memory that the command itself held."""
    start, peak = time.perf_counter(), 0
    process = psutil.Popen([WORKBOOK, "grade", *folders, "--csv", table], stdout=subprocess.DEVNULL)
    while process.poll() is None:
        peak = max(peak, process.memory_info().rss)
        time.sleep(0.02)
    with open(table, encoding="utf-8-sig") as file:
        assert [each["passed"] == each["total"] for each in csv.DictReader(file)] == [True] * len(folders)
    return time.perf_counter() - start, peak / 1e6


def main():
    with tempfile.TemporaryDirectory() as scratch:
        model = write_solved_course(Path(scratch, "model"))
        folders = [shutil.copytree(model, Path(scratch, f"student{n}")) for n in range(300)]
        heading("Submissions", "Ours, s", "Memory, MB", "nbclient on every core, s", "Faster by")
        for count in (1, 30, 300):
            ours, memory = grade(folders[:count], Path(scratch, "grades.csv"))
            peer = ["", ""]
            if count <= EXECUTED:
                start = time.perf_counter()
                with ProcessPoolExecutor() as pool:
                    list(pool.map(execute, folders[:count]))
                peer = [f"{(seconds := time.perf_counter() - start):.0f}", f"{seconds / ours:.0f}×"]
            row(count, f"{ours:.1f}", f"{memory:.0f}", *peer)
