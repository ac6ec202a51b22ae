"""The CLI in a process of its own, forked from one that has done the slow imports already."""

import importlib
import multiprocessing
import os
import subprocess
import sys
import tempfile
from pathlib import Path

_SERVER = multiprocessing.get_context("forkserver")
# Nothing here reads the environment as it is imported, as `fingerprint.cli` does.
_SERVER.set_forkserver_preload(
    [
        *("pytest", "typer", "rich.table", "rich.progress", "support.forked"),
        *("fingerprint.verify.run", "fingerprint.wiring.install", "fingerprint.memory.indexing"),
    ]
)


def run(args, *, cwd, env, stdin):
    with tempfile.TemporaryDirectory() as folder:
        streams = [Path(folder, name) for name in ("in", "out", "err")]
        streams[0].write_bytes(stdin.encode())
        child = _SERVER.Process(target=_main, args=(args, cwd, env, streams))
        child.start()
        child.join(120)
        if child.exitcode is None:
            child.kill()
        printed = [stream.read_text("utf-8") for stream in streams[1:]]
    return subprocess.CompletedProcess(args, child.exitcode, *printed)


def _main(args, cwd, env, streams):
    os.environ.clear()
    os.environ.update(env)
    os.chdir(cwd)
    for number, (name, mode) in enumerate([("stdin", "r"), ("stdout", "w"), ("stderr", "w")]):
        os.dup2(os.open(streams[number], os.O_RDWR | os.O_CREAT), number)
        setattr(sys, name, os.fdopen(number, mode, encoding="utf-8", closefd=False))
    sys.argv, sys.dont_write_bytecode, tempfile.tempdir = ["fingerprint", *args], False, None
    importlib.import_module("fingerprint.__main__").main()
