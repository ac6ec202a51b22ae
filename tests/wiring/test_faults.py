"""Killed at any write, or with a full disk: each file is whole, and running again finishes."""

import sys

from support.answers import HOOKED, memory
from support.sandbox import FINGERPRINT

# Forks a run for each rename in turn, so that the tool is imported only once.
KILLER = """
import os, shutil, signal, sys
from fingerprint.cli.app import run
import fingerprint.cli.wizard.flow

source, sys.argv[1:] = sys.argv[1], sys.argv[2:]

def attempt(name, fatal):
    if not (child := os.fork()):
        os.chdir(f"../{name}")
        renames = iter(range(10_000))
        def die(event, _):
            if event == "os.rename" and next(renames) == fatal:
                os.kill(os.getpid(), signal.SIGKILL)
        sys.addaudithook(die)
        os._exit(run())
    return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])

for number in range(100):
    shutil.copytree(source, f"../again{number}", symlinks=True)
    if attempt(f"again{number}", number) == 0:
        break
    shutil.copytree(f"../again{number}", f"../killed{number}", symlinks=True)
    assert attempt(f"again{number}", None) == 0
"""


def kill_at_each_write(box, *args):
    before = box.snapshot()
    box.exec([sys.executable, "-c", KILLER, box.root, *args])
    box.run(*args)
    after = box.snapshot()
    killed = sorted(box.base.glob("killed*"))
    assert killed
    for folder in killed:
        for name, data in box.snapshot(folder).items():
            assert name.endswith("-tmp") or data in (before.get(name), after.get(name)), name
        again = folder.with_name(folder.name.replace("killed", "again"))
        assert box.snapshot(again) == after
    return killed


def prepare(box):
    box.write("CLAUDE.md", "# Ours\n")
    box.write(".claude/settings.local.json", '{"model": "opus"}')
    box.write(".claude/memory/old.md", memory("Releases are cut by hand"))
    answers = box.write(box.base / "answers.toml", HOOKED)
    return ["init", "--answers", answers, "--yes", "--no-verify"]


def test_init_killed_at_each_write(box):
    init, original = prepare(box), box.snapshot()
    killed = kill_at_each_write(box, *init)
    assert len(killed) > 8
    box.root = box.base / f"again{len(killed) // 2}"
    box.run("uninstall", "--yes")
    assert original.items() <= box.snapshot().items()


def test_apply_killed_at_each_write(box):
    box.run(*prepare(box))
    spec = ".claude/fingerprint.toml"
    box.write(spec, box.read(spec).replace("cents", "pence").replace('"error-triggers",', ""))
    kill_at_each_write(box, "apply")


def test_a_full_disk_changes_nothing(box):
    init, before = prepare(box), box.snapshot()
    limited = ["sh", "-c", 'ulimit -f 4; exec "$@"', "sh", *FINGERPRINT, *init]
    assert "No files were changed" in box.exec(limited, code=2).stderr
    assert box.snapshot() == before
