"""The `workbook` command."""

import os
import signal
import sys
from pathlib import Path
from typing import Annotated, NoReturn

import typer
from rich.console import Console
from rich.progress import track

from .classroom import reports
from .classroom.copying import copy_course
from .classroom.grading import GRADED, grade_all
from .classroom.supervisor import Limits
from .paths import chapter_files, learner_folder

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)
console = Console(markup=False, emoji=False, highlight=False, soft_wrap=False)


@app.callback(invoke_without_command=True)
def start(
    context: typer.Context,
    folder: Annotated[Path | None, typer.Option(help="Keep your copy here, and not in my-workbook.")] = None,
    port: Annotated[int, typer.Option(help="The port to try first.")] = 8888,
    browser: Annotated[bool, typer.Option(help="Open a browser window.")] = True,
) -> None:
    """Open your own copy of the course in JupyterLab, adding any chapters that it lacks."""
    sys.stdout.reconfigure(errors="replace")  # type: ignore[union-attr]  # a name that the terminal cannot show
    context.obj = folder = (folder or learner_folder()).expanduser().absolute()
    if context.invoked_subcommand:
        return
    copy(folder)
    if not os.access(folder, os.W_OK):
        _fail(f"{folder} is read-only, so your work could not be saved. Choose another with --folder.")
    os.chdir(folder)
    options = ["--ip=127.0.0.1", f"--port={port}", f"--LabApp.default_url=/lab/tree/{chapter_files()[0].name}"]
    options += ["--no-browser"] * (not browser) + ["--allow-root"] * (hasattr(os, "geteuid") and os.geteuid() == 0)
    command = [sys.executable, "-P", "-X", "utf8", "-m", "jupyterlab", *options]
    os.environ["PYTHONUTF8"] = "1"  # for the kernels too
    sys.stdout.flush()
    if sys.platform == "win32":  # exec there returns to the prompt while the server runs on
        import subprocess

        signal.signal(signal.SIGINT, lambda *_: None)
        raise typer.Exit(subprocess.call(command))
    os.execv(sys.executable, command)


@app.command()
def copy(folder: Annotated[Path, typer.Argument(metavar="DIR")]) -> None:
    """Copy the chapters that DIR lacks into it. No existing file is touched."""
    try:
        copied = copy_course(folder)
    except OSError as error:
        _fail(f"Cannot write to {folder}: {error.strerror}. If it is read-only, choose a folder that you can write to.")
    _say(f"Added {len(copied.added)} files to {folder}." if copied.added else f"{folder} has every chapter.")
    for name in copied.outdated:
        _say(f"A newer version of {name} exists. To get it, rename your copy and run this again; both are graded.")


@app.command()
def grade(
    context: typer.Context,
    paths: Annotated[list[Path] | None, typer.Argument(help="A folder or notebook per learner.")] = None,
    csv: Annotated[Path | None, typer.Option(metavar="FILE", help="Write a row per learner to this file.")] = None,
    require_all: Annotated[bool, typer.Option("--require-all", help="Exit with 1 unless all work passes.")] = False,
    seconds: Annotated[float, typer.Option(min=0.1, help="The time limit for one exercise.")] = Limits.seconds,
    megabytes: Annotated[int, typer.Option(min=128, help="The memory limit for one learner.")] = Limits.megabytes,
) -> None:
    """Run the answers in saved notebooks, and report. With no path, grade your own copy."""
    paths = paths or [context.obj]
    if missing := [str(path) for path in paths if not path.exists()]:
        _fail(f"Nothing to grade at {', '.join(missing)}. `workbook` makes your own copy of the course.")
    if csv and (csv.suffix.lower() == ".ipynb" or csv.is_dir() or not csv.parent.is_dir()):
        _fail(f"--csv takes the name of a file to write in a folder that exists, such as grades.csv, not {csv}.")
    for stop in (signal.SIGTERM, getattr(signal, "SIGHUP", signal.SIGTERM)):  # end the workers, as Ctrl+C does
        signal.signal(stop, signal.default_int_handler)
    running = grade_all(paths, Limits(seconds, megabytes))
    try:
        bar = Console(stderr=True)
        grades = list(track(running, "Grading", len(paths), console=bar, transient=True, disable=not bar.is_terminal))
    finally:
        running.close()
    if len(grades) == 1:
        reports.show_learner(console, grades[0])
    else:
        reports.show_class(console, grades)
    try:
        if csv:
            reports.write_csv(csv, grades)
    except OSError as error:
        _fail(f"Cannot write {csv}: {error.strerror}. Is it open in a spreadsheet program?")
    if require_all and any(each.passed < len(GRADED) for each in grades):
        raise typer.Exit(1)


def _say(message: str) -> None:
    console.print(reports.printable(message), soft_wrap=True)


def _fail(message: str) -> NoReturn:
    typer.echo(reports.printable(message), err=True)
    raise typer.Exit(2)
