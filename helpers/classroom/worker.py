"""The process that runs one submission. It reads a job from standard input, and writes a JSON line per event."""

import json
import os
import sys
import threading
import time

from .marking import mark_notebook


def _follow(parent: int) -> None:
    """End this process if the grader is killed before it can."""
    while os.getppid() == parent:
        time.sleep(0.5)
    os._exit(1)


def main() -> None:
    threading.Thread(target=_follow, args=[os.getppid()], daemon=True).start()
    job = json.load(sys.stdin)
    events = os.fdopen(os.dup(sys.stdout.fileno()), "w", encoding="ascii")
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # whatever the submission prints goes nowhere

    def send(**event: object) -> None:
        print(json.dumps(event), file=events, flush=True)

    def watch(task: str) -> str | None:
        send(task=task)
        return job["skip"].get(task)

    scratch = os.getcwd()
    for label, cells in job["notebooks"].items():
        folder = os.path.join(scratch, os.path.dirname(label))
        os.chdir(folder if os.path.isdir(folder) else scratch)
        sys.path.append(os.getcwd())  # last, so that a learner's helpers.py or random.py hides nothing of ours
        send(task=label)
        marks = {
            name: [verdict.result.status.name, verdict.result.diagnosis]
            for name, verdict in mark_notebook(cells, label, watch)
        }
        send(notebook=label, marks=marks)
    os._exit(0)  # do not wait for any thread that the submission started
