"""A review writes everything or nothing, and can be taken back."""

import pytest

from fingerprint.errors import UserError
from fingerprint.places import Places
from fingerprint.review import ending
from fingerprint.review.staging import Review


def everything(box):
    state = box.snapshot(box.root / ".git/fingerprint")
    return box.snapshot(), {
        name: data for name, data in state.items() if data and ".db" not in name
    }


def test_undo_puts_back_every_byte_even_after_a_move(box, project):
    project.init().pnpm_rules()
    project.idle(3)
    crlf = project.text("a").replace("\n", "\r\n")
    box.write(".claude/memory/a.md", f"\ufeff{crlf}").chmod(0o600)
    box.run("missed", "Never deploy on a Friday")
    box.run("apply")
    before, findings = everything(box), box.json("review")

    said = project.yes().stdout
    assert "archive .claude/memory/a.md" in said
    assert "+- [pnpm-rules]" in said
    assert project.usage.get("reviewed_session") == 3
    box.run("apply", "--check")
    project.yes()  # finds nothing, and so is not the one to undo
    box.root = box.root.rename(box.base / "moved")
    box.run("review", "--undo")

    assert everything(box) == before
    assert box.json("review") == findings
    assert (box.root / ".claude/memory/a.md").stat().st_mode & 0o777 == 0o600
    assert project.usage.get("reviewed_at") == project.usage.get("reviewed_session") == 0
    assert "no review to undo" in box.run("review", "--undo", code=2).stderr


def test_undo_will_not_overwrite_a_later_edit(box, project):
    project.init().pnpm_rules()
    project.yes()
    box.write(".claude/memory/pnpm-rules.md", project.text("pnpm-rules") + "My own line.\n")
    before = everything(box)
    assert "pnpm-rules.md: changed since" in box.run("review", "--undo", code=2).stderr
    assert everything(box) == before


def test_undo_keeps_a_memory_saved_since(box, project):
    project.init().pnpm_rules()
    project.yes()
    box.run("remember", "Never deploy on a Friday", "--name", "friday")
    box.run("review", "--undo")
    index = project.text("MEMORY")
    assert ("(friday.md)" in index, "(a.md)" in index, "pnpm-rules" in index) == (True, True, False)


def test_a_file_that_cannot_be_written_leaves_all_as_it_was(box, project):
    project.init().pnpm_rules()
    (box.root / ".claude/memory/e.md").chmod(0o444)
    before = box.snapshot()
    assert "read-only" in box.run_unprivileged("review", "--yes", "--no-verify", code=2).stderr
    assert box.snapshot() == before
    box.run("review", "--undo", code=2)


def test_an_edit_made_during_the_review_is_not_lost(box, project):
    project.init().memory("a", "The rota is in PagerDuty")
    review = Review(Places(box.root))
    review.archive(review.live[0])
    project.memory("a", "The rota is in Opsgenie")
    with pytest.raises(UserError, match="changed during the review"):
        ending.finish(review)
    assert project.archived == []


@pytest.mark.parametrize(
    ("record", "message"),
    [
        ("{", "damaged"),
        (
            '{"counters": {}, "decided": [{"path": "../x", "before": "x", "after": null}]}',
            "outside this checkout",
        ),
    ],
)
def test_a_bad_undo_record_is_refused(box, project, record, message):
    project.init()
    box.write(".git/fingerprint/review-undo.json", record)
    assert message in box.run("review", "--undo", code=2).stderr
    assert not (box.base / "x").exists()


def test_the_users_own_index_is_left_alone_and_named(box, project):
    project.pnpm_rules()
    box.write(".claude/memory/MEMORY.md", "- [Installing](a.md)\n")
    assert "still lists a.md" in project.init().yes().stderr
    assert project.text("MEMORY") == "- [Installing](a.md)\n"
