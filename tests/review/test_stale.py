import os
import shutil

import pytest

from fingerprint.memory import record
from fingerprint.review.stale.finder import find_stale

SYNC = """\
import json

MAX_RETRIES = 3


def sync_invoices(client, since):
    rows = client.list(since)
    return [json.dumps(row) for row in rows]


def retry_later(job):
    job.attempts += 1
    job.save()
    return job
"""
DEPLOY = 'case "$1" in\n  --dry-run) dry=1 ;;\n  --fast) fast=1 ;;\nesac\n'
STORY = "We spent an afternoon on this and learned a good deal on the way there. " * 6


@pytest.fixture
def repo(box, monkeypatch):
    monkeypatch.setenv("HOME", str(box.home))
    box.write("src/billing/sync.py", SYNC)
    box.write("bin/deploy.sh", DEPLOY)
    box.commit()
    return box


def remember(box, text, commit=True, fields=""):
    box.write(".claude/memory/note.md", f"---\ndescription: A note\n{fields}---\n{text}\n")
    if commit:
        box.commit()


def edit(box, path, old, new):
    box.write(path, box.read(path).replace(old, new))


def findings(root):
    return find_stale(root, [record.read(path) for path in root.glob(".claude/memory/**/*.md")])


def found(box):
    return [(stale.subject, stale.change, stale.renamed_to) for stale in findings(box.root)]


@pytest.mark.parametrize("commit", [True, False])
@pytest.mark.parametrize(
    "name", ["src/billing/sync.py", "billing/sync.py", "sync.py", "src/billing"]
)
def test_a_deleted_file(repo, name, commit):
    remember(repo, f"{STORY} Keep `{name}` free of imports.")
    assert found(repo) == []
    shutil.rmtree(repo.root / "src")
    if commit:
        repo.commit()
    [stale] = findings(repo.root)
    assert (stale.subject, stale.change) == (name, "gone")
    evidence = repo.git("log", "-1", "--abbrev=8", "--format=%h on %cs").strip()
    assert (evidence if commit else "uncommitted") in stale.reason


@pytest.mark.parametrize("style", ["separate", "combined", "off"])
def test_a_merged_deletion_is_seen_however_git_is_set_to_show_merges(repo, style):
    repo.git("config", "log.diffMerges", style)
    remember(repo, f"{STORY} Keep `src/billing/sync.py` free of imports.")
    repo.git("checkout", "-q", "-b", "side")
    shutil.rmtree(repo.root / "src")
    repo.commit()
    repo.git("checkout", "-q", "-")
    repo.git("merge", "-q", "--no-ff", "-m", "Merge", "side")
    [stale] = findings(repo.root)
    assert repo.git("log", "-1", "--abbrev=8", "--format=%h").strip() in stale.reason


def test_a_declared_glob_whose_folder_went(repo):
    remember(repo, "Money is cents.", fields='paths: ["src/billing/**"]\n')
    shutil.rmtree(repo.root / "src")
    assert found(repo) == [("src/billing/", "gone", None)]


def test_renames_are_followed_to_the_end(repo):
    remember(repo, "Keep src/billing/sync.py small.")
    repo.git("mv", "src/billing/sync.py", "src/billing/同步 a.py")
    repo.commit()
    (repo.root / "src/billing/同步 a.py").unlink()
    repo.write("src/pull.py", SYNC + "# pulled\nextra = 1\n")
    assert found(repo) == [("src/billing/sync.py", "renamed", "src/pull.py")]


def test_a_bare_name_survives_a_move(repo):
    remember(repo, "Keep sync.py small, and `sync_invoices` pure.")
    repo.git("mv", "src/billing/sync.py", "src/sync.py")
    repo.commit()
    assert found(repo) == []


def test_a_test_of_the_same_name_does_not_stand_in_for_a_script(repo):
    repo.write("tests/bin/deploy.sh", "check it\n")
    remember(repo, "Only CI may run `deploy.sh`.")
    (repo.root / "bin/deploy.sh").unlink()
    assert found(repo) == [("deploy.sh", "gone", None)]


def test_a_symbol_is_not_kept_alive_by_talk_or_by_its_callers(repo):
    repo.write("CHANGELOG.md", "Added retry_later")
    repo.write("src/main.py", "# see retry_later\nretry_later(job)\n")
    remember(repo, f"{STORY} Failures go through retry_later.")
    repo.write("src/billing/sync.py", SYNC[: SYNC.index("def retry_later")])
    repo.commit()
    assert found(repo) == [("retry_later", "gone", None)]


def test_a_renamed_symbol(repo):
    remember(repo, "Failures go through `retry_later()`.")
    edit(repo, "src/billing/sync.py", "retry_later", "requeue")
    assert found(repo) == [("retry_later", "renamed", "requeue")]


def test_another_function_in_its_place_is_no_rename(repo):
    repo.write(
        "src/net.py", "def fill_gaps(\n    key,\n    model,\n):\n    return ask(key, model)\n"
    )
    remember(repo, "Call `fill_gaps()` last.")
    repo.write("src/net.py", "def check_brief(\n    brief,\n):\n    return brief.errors\n")
    assert found(repo) == [("fill_gaps", "gone", None)]


def test_a_symbol_that_left_the_file_it_was_said_to_be_in(repo):
    remember(repo, f"{STORY} See `retry_later` in `sync.py`.")
    cut = SYNC.index("def retry_later")
    repo.write("src/billing/sync.py", SYNC[:cut])
    repo.write("src/jobs.py", SYNC[cut:])
    assert found(repo) == [("retry_later", "gone", None)]


def test_a_flag_gone_from_its_script_though_another_has_one(repo):
    repo.write("bin/clean.sh", DEPLOY)
    remember(repo, f"{STORY} Start with `deploy.sh --fast --dry-run`.")
    edit(repo, "bin/deploy.sh", "  --dry-run) dry=1 ;;\n", "")
    assert found(repo) == [("--dry-run", "gone", None)]


@pytest.mark.parametrize(
    ("path", "declaration"),
    [
        ("cli.py", 'parser.add_argument("-s", "--skip-cache")\n'),
        ("cli.py", "    skip_cache: bool = typer.Option(False),\n"),
        ("cli.go", 'cmd.Flags().BoolVar(&skip, "skip-cache", false, "")\n'),
        ("cli.rs", "#[arg(short, long)]\npub skip_cache: bool,\n"),
    ],
)
def test_a_flag_in_any_of_its_spellings(repo, path, declaration):
    repo.write(path, declaration)
    remember(repo, "Pass --skip-cache after a schema change.")
    assert found(repo) == []
    repo.write(path, "")
    assert found(repo) == [("--skip-cache", "gone", None)]


def test_a_value_that_the_memory_quotes_changed(repo):
    remember(repo, f"{STORY} `MAX_RETRIES` is 3, to stay under the limit.")
    edit(repo, "src/billing/sync.py", "= 3", "= 8")
    assert found(repo) == [("MAX_RETRIES", "changed", None)]


def test_a_rewrite_counts_only_for_a_memory_about_that_file(repo):
    remember(repo, f"{STORY} It showed in src/billing/sync.py.")
    repo.write(".claude/memory/about.md", "src/billing/sync.py polls every minute.")
    repo.commit()
    repo.write("src/billing/sync.py", "async def on_webhook(event):\n    await apply(event)\n")
    repo.commit()
    assert [(s.memory.name, s.change) for s in findings(repo.root)] == [("about", "changed")]


def test_a_tidy_up_or_an_addition_is_no_change(repo):
    remember(repo, "`sync_invoices` in src/billing/sync.py must stay pure.")
    tidy = SYNC.replace("    ", "\t").replace("(client, since)", "(\n\tclient,\n\tsince,\n)")
    repo.write(
        "src/billing/sync.py", f"# Billing\n{tidy}\ndef more():\n\tpass\n".replace("\n", "\r\n")
    )
    assert found(repo) == []


@pytest.mark.parametrize(
    "text",
    [
        "src/billing/sync.py was removed; use the queue.",
        "We no longer call `retry_later`.",
        f"{STORY} The trouble began in src/billing/sync.py.",
        "Use `Array.from()` and `git push --force-with-lease`, never `os.path.join`.",
    ],
)
def test_what_the_author_knew_or_never_was_ours(repo, text):
    shutil.rmtree(repo.root / "src")
    repo.commit()
    remember(repo, text)
    assert found(repo) == []


def test_a_new_memory_that_relies_on_something_already_gone(repo):
    shutil.rmtree(repo.root / "src")
    repo.commit()
    remember(repo, "Failures go through `retry_later`.", commit=False)
    assert found(repo) == [("retry_later", "gone", None)]


def test_an_unsaved_memory_is_dated_by_its_file(repo):
    remember(repo, "src/billing/sync.py polls every minute.", commit=False)
    repo.write("src/billing/sync.py", "pass\n")
    os.utime(repo.root / "src/billing/sync.py", (1, 1))
    assert found(repo) == []
    os.utime(repo.root / "src/billing/sync.py", (2**32, 2**32))
    assert found(repo) == [("src/billing/sync.py", "changed", None)]


def test_moving_a_memory_does_not_make_it_new(repo):
    remember(repo, f"{STORY} Keep src/billing/sync.py small.")
    shutil.rmtree(repo.root / "src")
    repo.commit()
    repo.git("mv", ".claude/memory/note.md", ".claude/memory/moved.md")
    repo.commit()
    assert found(repo) == [("src/billing/sync.py", "gone", None)]


@pytest.mark.parametrize("history", ["shallow", "none"])
def test_without_a_past(repo, history):
    remember(repo, "Keep bin/deploy.sh short. Use `retry_later` in `sync.py`, not `os.execv`.")
    (repo.root / "bin/deploy.sh").unlink()
    edit(repo, "src/billing/sync.py", "retry_later", "requeue")
    repo.commit()
    copy = repo.base / "copy"
    repo.git("clone", "-q", "--depth=1", repo.root.as_uri(), copy)
    if history == "none":
        (copy / ".git").rename(repo.base / "elsewhere")
    assert [stale.subject for stale in findings(copy)] == ["bin/deploy.sh", "retry_later"]


def test_a_project_in_a_subfolder_with_a_blob_missing(repo):
    repo.write("src/.claude/memory/note.md", "Keep billing/sync.py small.")
    repo.commit()
    repo.commit("an empty commit")
    blob = repo.git("rev-parse", "HEAD:src/billing/sync.py").strip()
    (repo.root / "src/billing/sync.py").unlink()
    repo.commit()
    (repo.root / ".git/objects" / blob[:2] / blob[2:]).unlink()
    [stale] = findings(repo.root / "src")
    assert stale.reason.startswith("billing/sync.py was deleted by commit")


def test_a_file_that_git_now_ignores_has_not_gone(repo):
    remember(repo, "Only CI may run bin/deploy.sh.")
    (repo.root / "bin/deploy.sh").unlink()
    repo.write(".gitignore", "bin/\n")
    repo.commit()
    assert found(repo) == []


def test_another_tools_flag_is_not_stale_when_the_project_stops_passing_it(repo):
    repo.write("bin/sync.sh", "set -e\ngit push --force-with-lease\n")
    remember(repo, f"{STORY} Undo a bad push with `--force-with-lease`.")
    repo.write("bin/sync.sh", "set -e\n")
    assert found(repo) == []
