from support.answers import TRIGGERS
from support.terminal import Terminal


def test_proposals_are_named_and_in_a_terminal_decided_with_one_key(box):
    box.init(TRIGGERS + 'blast_radius = "high"')
    for text in ("Apples are weighed", "Zebras are striped"):
        box.run("remember", text, env={"CLAUDECODE": "1"})
    assert "apples-weighed, zebras-striped" in box.run("review", "--yes", "--no-verify").stdout
    terminal = Terminal(box, "review", "--no-verify").at("skip the rest", "a")
    assert terminal.at("Zebras").at("skip the rest", "r").finish() == 0
    found = {m["name"]: m["status"] for m in box.json("list", "--all")["memories"]}
    assert found == {"apples-weighed": "fresh", "zebras-striped": "archived"}


def test_a_command_in_a_code_block_does_not_make_a_memory_a_duplicate(box):
    box.write("CLAUDE.md", "# Setup\n\n```sh\n# install\nuv sync\n\nuv run pytest\n```\n")
    box.init(TRIGGERS)
    box.run("remember", "Run uv sync first when imports fail")
    assert box.json("review")["findings"] == []
