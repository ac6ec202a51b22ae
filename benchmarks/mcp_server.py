"""Time the server's tools through the SDK's client, over stdio, on a large store.

    python benchmarks/mcp_server.py STORE [--size 10000] [--pause SECONDS]

STORE's memories are repeated to fill a temporary project.
"""

import argparse
import asyncio
import itertools
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from mcp import Client, StdioServerParameters

from fingerprint.memory import frontmatter, layout, record

FILES, CALLS = 500, 15


def fill(project: Path, store: Path, size: int) -> list[str]:
    """Returns the memories' descriptions, to ask about."""
    memories = [record.read(store / file) for file in sorted(layout.walk(str(store))[0])]
    folder = project / ".claude" / "memory"
    folder.mkdir(parents=True)
    (folder.parent / "fingerprint.toml").write_text('strategies = ["why-server"]\n')
    for number in range(FILES):
        (project / f"part{number}.py").write_text("def run_part(): ...\n")
    for number, memory in zip(range(size), itertools.cycle(memories)):
        fields = {"type": memory.type, "paths": [f"part{number % FILES}.py"]}
        name = f"{memory.path.stem}-{number}"
        text = frontmatter.compose(name, memory.description, fields, memory.body)
        (folder / f"{name}.md").write_text(text, encoding="utf-8")
    subprocess.run(["git", "init", "-q", project], check=True)
    return [memory.description for memory in memories]


def calls_about(topic: str, file: str) -> dict[str, dict]:
    return {
        "search_product_memory": {"query": topic},
        "get_task_context": {"task": topic, "files": [file]},
        "get_domain_rules": {"topic": topic},
        "get_related_decisions": {"topic": topic},
        "why_code": {"file": file, "symbol": "run_part"},
        "get_project_overview": {},
        "get_recent_work": {},
    }


async def measure(project: Path, topics: list[str], pause: float) -> None:
    command = StdioServerParameters(
        command=sys.executable,
        args=["-P", "-m", "fingerprint", "-C", str(project), "mcp"],
        env={"CLAUDE_CONFIG_DIR": str(project.parent / "config")},
    )
    times: dict[str, list[float]] = {}
    async with Client(command) as client:
        for number, topic in zip(range(CALLS + 1), itertools.cycle(topics)):
            for tool, arguments in calls_about(topic, f"part{number}.py").items():
                await asyncio.sleep(pause)
                started = time.perf_counter()
                result = await client.call_tool(tool, arguments)
                times.setdefault(tool, []).append(1000 * (time.perf_counter() - started))
                if result.is_error:
                    sys.exit(str(result.content))
    for tool, (first, *warm) in times.items():
        print(
            f"{tool:22} first {first:6.0f} ms  median {median(warm):3.0f}  worst {max(warm):3.0f}"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("store", type=Path)
    parser.add_argument("--size", type=int, default=10_000)
    parser.add_argument("--pause", type=float, default=0, help="seconds between calls")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        project = Path(folder, "project")
        asyncio.run(measure(project, fill(project, options.store, options.size), options.pause))


if __name__ == "__main__":
    main()
