import contextlib
import csv
import os
import subprocess
import sys
import time
import uuid

import psutil
import pytest

from helpers import best, bring_answers
from helpers.classroom.copying import copy_course
from helpers.classroom.grading import GRADED, grade, student_names
from helpers.classroom.supervisor import Limits

from .support.answers import SOLUTIONS, edited, write_notebook, write_solved_course
from .support.jupyterlab import WORKBOOK

RELU, TANH = SOLUTIONS["relu"], SOLUTIONS["tanh"]
STARTER = "def relu(x):\n    return ..."


def workbook(*arguments, **options):
    return subprocess.run([WORKBOOK, *map(str, arguments)], capture_output=True, encoding="utf-8", **options)


def marks(folder, *cells, seconds=5):
    write_notebook(folder / "07_backpropagation (1).ipynb", *cells)
    return grade(folder, "student", Limits(seconds, 400)).marks


def test_one_learner(tmp_path):
    copy_course(tmp_path)
    assert {mark.outcome for mark in grade(tmp_path, "new", Limits()).marks.values()} == {"not started"}
    write_notebook(tmp_path / "more.ipynb", SOLUTIONS["perceptron"], edited("sigmoid", "-x", "x"))
    result = workbook("--folder", tmp_path, "grade")
    assert result.returncode == 0
    assert all(
        words in result.stdout for words in ["1 of 5", "sigmoid: The curve falls", "Next: AND, in 01_perceptron"]
    )
    assert workbook("grade", tmp_path, "--require-all").returncode == 1


def test_a_class(tmp_path):
    names = ["김민준", "Zoe\u0308 de la Cruz", "=1+1", "[red]x"]
    write_solved_course(tmp_path / names[0])
    for name in names[1:]:
        write_notebook(tmp_path / name / "work.ipynb", RELU, edited("sigmoid", "-x", "x"))
    (tmp_path / names[3] / "cut.ipynb").write_text('{"cells": [')
    before = {path: path.is_file() and path.read_bytes() for path in tmp_path.glob("*/**/*")}
    ascii_locale = {**os.environ, "LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    result = workbook("grade", *names, "--csv", "grades.csv", cwd=tmp_path, env=ascii_locale)
    assert "[red]x: cut.ipynb is truncated" in result.stdout, result.stderr
    assert any(line.split()[:3] == ["3", "sigmoid", "The"] for line in result.stdout.splitlines())
    assert (tmp_path / "grades.csv").read_bytes().startswith(b"\xef\xbb\xbf")
    with open(tmp_path / "grades.csv", encoding="utf-8-sig") as file:
        rows = list(csv.DictReader(file))
    assert list(rows[0]) == ["student", "passed", "total", *GRADED]
    assert [row["student"] for row in rows] == ["김민준", "Zoë de la Cruz", "'=1+1", "[red]x"]
    assert [row["passed"] for row in rows] == [rows[0]["total"], "1", "1", "1"]
    assert [rows[1][name] for name in ("relu", "sigmoid", "tanh")] == ["passed", "failed", "not started"]
    assert before == {path: path.is_file() and path.read_bytes() for path in tmp_path.glob("*/**/*")}
    assert workbook("grade", tmp_path / names[0], "--require-all").returncode == 0


NOTEBOOKS = {
    "a copy of the starter below": ([RELU, STARTER], "passed"),
    "a wrong attempt, then a right one": (["def relu(x):\n    return x", RELU], "passed"),
    "a right attempt, then a wrong one": ([RELU, "def relu(x):\n    return x"], "failed"),
    "reordered": (["def relu(x):\n    return top(0, x)", "from numpy import maximum as top"], "passed"),
    "magics": (["%matplotlib inline\n!ls\nFLOOR = 0", "%%time\n" + RELU.replace("(0,", "(FLOOR,")], "passed"),
    "unrelated trouble": (["1 / 0", "def broken(:", "while True: pass", "input()", "exit()", RELU], "passed"),
    "state built in steps": (
        ["box = {}", "def fill():\n    box['floor'] = 0", "fill()", RELU.replace("(0,", "(box['floor'],")],
        "passed",
    ),
    "a module of their own": (["from mine import clip", "def relu(x):\n    return clip(x)"], "passed"),
    "%run": (["%run mine.py", "def relu(x):\n    return clip(x)"], "passed"),
    "a library's namesake later": ([RELU + "\nfrom math import fabs as relu", "from math import *"], "passed"),
    "a lambda": (["relu = lambda x: x * (x > 0)"], "passed"),
    "a syntax error in the answer": (["def relu(x):\n    return (x"], "failed"),
    "only imported": (["from helpers import relu"], "not started"),
    "only called": (["import helpers", "def relu(x):\n    return helpers.relu(x)"], "failed"),
    "called through best": (["from helpers import best", "def relu(x):\n    return best.relu(x)"], "failed"),
    "only claimed": (["print('Passed: relu')", STARTER], "not started"),
}


@pytest.mark.parametrize("case", NOTEBOOKS)
def test_answers_are_found_by_name(case, tmp_path):
    (tmp_path / "mine.py").write_text("def clip(x):\n    return x.clip(0)")
    cells, outcome = NOTEBOOKS[case]
    assert marks(tmp_path, *cells)["relu"].outcome == outcome


@pytest.mark.parametrize(
    "body, cause",
    [
        ("while True: pass", "does not finish"),
        ("__import__('time').sleep(999)", "time limit"),
        ("input()", "input()"),
        ("exit()", "exit()"),
        ("__import__('os')._exit(0)", "ends the Python process"),
        ("[__import__('os').write(1, b'x' * 10**6) for _ in range(10**12)]", "does not finish|time limit"),
        ("return [np.ones(10**7) for _ in range(40)] + [__import__('time').sleep(9)]", "memory limit"),
    ],
)
def test_trouble_costs_only_its_own_exercise(body, cause, tmp_path):
    found = marks(tmp_path, TANH, f"def sigmoid(x):\n    {body}", RELU, seconds=3)
    assert [found[name].outcome for name in ("tanh", "sigmoid", "relu")] == ["passed", "failed", "passed"]
    assert any(words in found["sigmoid"].cause for words in cause.split("|"))


def test_deleting_the_first_cell_loses_no_marks(tmp_path):
    found = marks(tmp_path, SOLUTIONS["deep_forward"], SOLUTIONS["nn_model"])
    assert found["deep_forward"].outcome == found["nn_model"].outcome == "passed"


def test_files_as_mail_delivers_them(tmp_path):
    write_notebook(tmp_path / "a" / "02.ipynb.json", RELU)
    write_notebook(tmp_path / "b" / "work.zip")
    assert grade(tmp_path / "a", "a", Limits()).passed == 1
    assert grade(tmp_path / "b", "b", Limits()).problems == ["work.zip is a zip file. Unpack it first."]


@pytest.mark.parametrize("stop", ["terminate", "kill"])
def test_stopping_the_grader_leaves_no_worker(stop, tmp_path):
    write_notebook(tmp_path / "a.ipynb", "def relu(x):\n    __import__('time').sleep(999)")
    grader = psutil.Popen(
        [WORKBOOK, "grade", tmp_path, "--seconds", "999"], env={**os.environ, "TMPDIR": str(tmp_path)}
    )
    while not (workers := grader.children()):
        assert grader.poll() is None
        time.sleep(0.05)
    getattr(grader, stop)()
    grader.wait()
    deadline = time.monotonic() + 30
    with contextlib.suppress(psutil.NoSuchProcess):
        while workers[0].status() != psutil.STATUS_ZOMBIE:
            assert time.monotonic() < deadline
            time.sleep(0.05)


def test_a_stuck_statement_is_named_for_the_answer_that_needs_it(tmp_path):
    found = marks(tmp_path, "import time\nFLOOR = time.sleep(999)", RELU.replace("(0,", "(FLOOR,"), TANH, seconds=2)
    assert found["tanh"].outcome == "passed" and "needs `FLOOR`. It runs past the time limit" in found["relu"].cause


@pytest.mark.skipif(sys.platform == "win32", reason="sessions are a POSIX idea")
def test_isolation(tmp_path, monkeypatch):
    monkeypatch.setenv("TEACHER_SECRET", "1")
    tag = uuid.uuid4().hex
    spawn = f"subprocess.Popen([sys.executable, '-c', 'import time; time.sleep(60)', '{tag}'], start_new_session=True)"
    cells = [
        "import os, subprocess, sys",
        f"FLOOR = [len(os.getenv('TEACHER_SECRET', '')), open('litter', 'w'), {spawn}][0]",
    ]
    assert marks(tmp_path, *cells, RELU.replace("(0,", "(FLOOR,"))["relu"].outcome == "passed"
    assert [path.suffix for path in tmp_path.iterdir()] == [".ipynb"]
    assert not [each for each in psutil.process_iter(["cmdline"]) if tag in (each.info["cmdline"] or [])]


def test_students_with_the_same_file_name_are_told_apart(tmp_path):
    paths = [write_notebook(tmp_path / name) for name in ("a/work.ipynb", "b/work.ipynb", "c.ipynb")]
    assert student_names(paths) == ["a/work", "b/work", "c"]
    assert "If they belong to different learners" in grade(tmp_path, "class", Limits()).problems[0]


def test_a_missing_path_and_a_careless_csv_are_refused(tmp_path):
    assert "Nothing to grade at" in workbook("grade", tmp_path / "nobody").stderr
    saved = write_notebook(tmp_path / "a.ipynb", RELU).read_bytes()
    assert workbook("grade", "--csv", tmp_path / "a.ipynb", tmp_path).returncode == 2
    assert (tmp_path / "a.ipynb").read_bytes() == saved


def test_a_chapter_brings_in_saved_answers_and_nothing_else(tmp_path, monkeypatch, capsys):
    write_notebook(tmp_path / "02_x.ipynb", "import numpy as np\nnp.seterr(all='raise')\nprint('noise')", RELU, STARTER)
    monkeypatch.chdir(tmp_path)
    bring_answers(2)
    best.pick("relu", credits := {})
    assert credits == {"relu": True} and capsys.readouterr().out == "From chapter 2, `best` will use your relu.\n"
