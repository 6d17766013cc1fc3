"""Install the workbook into .venv beside this file, and run it. It needs nothing but Python 3.11 or later.

python start.py          open the course in JupyterLab
python start.py test     run the tests; later arguments go to pytest
python start.py grade    any other arguments go to the `workbook` command
"""

import hashlib
import os
import signal
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
BIN = VENV / ("Scripts" if os.name == "nt" else "bin")
PYTHON = str(BIN / "python")


def install(extras: str) -> None:
    """Install once, and again only if the requirements change or the folder moves."""
    digest = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + os.fsencode(ROOT)).hexdigest()
    stamp = VENV / f"installed{extras}"
    if stamp.exists() and stamp.read_text() == digest:
        return
    moved = any(VENV.glob("installed*")) and all(old.read_text() != digest for old in VENV.glob("installed*"))
    print("Installing into .venv. The first time takes a minute or two.", flush=True)
    if subprocess.call([sys.executable, "-m", "venv", *["--clear"] * moved, str(VENV)]):
        sys.exit("Python could not make a virtual environment. On Debian or Ubuntu, install python3-venv.")
    if subprocess.call([PYTHON, "-m", "pip", "install", "--quiet", "--editable", f".{extras}"], cwd=ROOT):
        sys.exit("The installation failed; pip's reason is above. Check your connection, and run this again.")
    stamp.write_text(digest)


def main(arguments: list[str]) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit(f"The workbook needs Python 3.11 or later, and this is {sys.version.split()[0]}.")
    testing = arguments[:1] == ["test"]
    install("[test]" if testing else "")
    os.environ["PATH"] = f"{BIN}{os.pathsep}{os.environ.get('PATH', '')}"  # `workbook` works in JupyterLab's terminal
    signal.signal(signal.SIGINT, lambda *_: None)  # Ctrl+C is for the program below to handle
    if testing:
        options = ["--nbval", "--nbval-current-env", "-n", "auto", "--maxprocesses", "4", "--dist", "loadscope"]
        return subprocess.call([PYTHON, "-m", "pytest", *options, *arguments[1:]], cwd=ROOT)
    return subprocess.call([str(BIN / "workbook"), *arguments])


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
