import re
import subprocess
import sys
from pathlib import Path

import pytest

from fingerprint.cli import app, output


@pytest.fixture
def box(box, monkeypatch, capsys):
    """The sandbox with the CLI run in this process, since these tests run it very often."""

    def run(*args, cwd="", env=None, code=0):
        with monkeypatch.context() as patch:
            patch.chdir(box.root / cwd)
            patch.setattr(sys, "argv", ["fingerprint", *map(str, args)])
            patch.setattr(output, "project_folder", Path())
            for name, value in {**box.env, **(env or {})}.items():
                patch.setenv(name, value)
            done = subprocess.CompletedProcess(args, app.run(), *capsys.readouterr())
        assert done.returncode == code, done.stdout + done.stderr
        return done

    in_a_process = box.run
    # The client must not inherit this process's environment.
    box.run = lambda *args, **options: (in_a_process if "verify" in args else run)(*args, **options)
    return box


@pytest.fixture
def builtin(box):
    """Writes a note into the built-in memory of the sandbox's project, and lists it."""

    def write(file, description, body="", type="feedback", root=box.root):
        folder = box.home / ".claude/projects" / re.sub("[^A-Za-z0-9]", "-", str(root)) / "memory"
        folder.mkdir(parents=True, exist_ok=True)
        name = file.removesuffix(".md")
        head = f"---\nname: {name}\ndescription: {description}\nmetadata:\n  type: {type}\n---\n"
        (folder / file).write_text(f"{head}{body or description}\n", encoding="utf-8")
        with (folder / "MEMORY.md").open("a", encoding="utf-8") as index:
            index.write(f"- [{name}]({file}) — {description}\n")
        return folder

    return write
