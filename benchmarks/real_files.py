"""Check that real files survive install, re-apply and uninstall byte for byte.

    python benchmarks/real_files.py FOLDER

FOLDER has `settings/*.json` and `instructions/*.md`. No hook in them is ever run.
"""

import itertools
import os
import subprocess
import sys
import tempfile
from pathlib import Path

ANSWERS = """
role = "Backend engineer"
invariants = ["Money is integer cents"]
forget = ["corrections", "file-gotchas", "recurring-errors"]
builtin_memory = "take-over"
"""


def survives(settings: Path, instructions: Path) -> bool:
    with tempfile.TemporaryDirectory() as home:
        project = Path(home, "project")
        (project / ".claude").mkdir(parents=True)
        sources = {
            project / "CLAUDE.md": instructions,
            project / ".claude/settings.json": settings,
            project / ".claude/settings.local.json": settings,
        }
        for target, source in sources.items():
            target.write_bytes(source.read_bytes())
        Path(home, "answers.toml").write_text(ANSWERS)

        def after(*command: str) -> dict[Path, bytes]:
            env = {"HOME": home, "PATH": os.environ["PATH"]}
            subprocess.run(command, cwd=project, env=env, check=True, stdout=subprocess.DEVNULL)
            found = (path for path in project.rglob("*") if ".git" not in path.parts)
            return {path: path.read_bytes() for path in found if path.is_file()}

        tool = (sys.executable, "-m", "fingerprint")
        original = after("git", "init", "-q")
        installed = after(*tool, "init", "--answers", "../answers.toml", "--yes", "--no-verify")
        return (
            installed != original
            and installed[project / "CLAUDE.md"].startswith(instructions.read_bytes())
            and after(*tool, "apply") == installed
            and after(*tool, "uninstall", "--yes") == original
        )


def main(folder: Path) -> int:
    settings, instructions = (sorted(folder.glob(p)) for p in ("settings/*", "instructions/*"))
    pairs = zip(itertools.cycle(settings), itertools.cycle(instructions))
    results = []
    for pair in itertools.islice(pairs, max(len(settings), len(instructions))):
        results.append(survives(*pair))
        print("ok    " if results[-1] else "FAILED", *(path.name for path in pair))
    return 0 if results and all(results) else 1


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])) if len(sys.argv) == 2 else __doc__)
