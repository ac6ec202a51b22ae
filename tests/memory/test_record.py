from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from ruamel.yaml import YAML

from fingerprint.memory import frontmatter, record

FILE = Path("feedback_some-file.md")
one_line = st.text(min_size=1, max_size=30).map(lambda text: " ".join(text.split())).filter(bool)
junk = st.lists(
    st.sampled_from(
        ["---", "", "name: x", "metadata:", "  type: user", "tags: [a,", "- b", "\t", "prose", ":"]
    ),
    max_size=8,
).map("\n".join)


def parse(text):
    return record.parse(FILE, text)


@pytest.mark.parametrize(
    ("written", "read"),
    [
        ("Deploy: see PR #12", "Deploy: see PR #12"),
        ('"secrets-last" is a rule', '"secrets-last" is a rule'),
        ("`x` is fine", "`x` is fine"),
        ('"quoted: \\"text\\""', 'quoted: "text"'),
        ("'it''s'", "it's"),
        (">-\n  folded over\n  two lines", "folded over two lines"),
        ("goes on\n  note: here", "goes on note: here"),
        ("no", "no"),
    ],
)
def test_a_description_comes_back_whole(written, read):
    assert parse(f"---\ndescription: {written}\n---\nbody").description == read


@pytest.mark.parametrize(
    "fields",
    [
        "type: feedback\npaths: [**/*.py, 'src/{a,b}.ts']\npinned: true",
        "metadata: \n  type: Feedback  # a comment\n  paths:\n    - '**/*.py'\n"
        "    - src/{a,b}.ts\n  pinned: yes",
        "Type:\xa0feedback\npaths:\n- **/*.py\n\n- src/{a,b}.ts # why\npinned: True",
        'metadata: {type: feedback, paths: ["**/*.py", "src/{a,b}.ts"], pinned: true}',
        "type: feedback\npaths: **/*.py, src/{a,b}.ts\npinned: on",
    ],
)
@pytest.mark.parametrize(("start", "newline"), [("", "\n"), ("\ufeff", "\r\n"), ("\n", "\r")])
def test_fields_in_every_style(fields, start, newline):
    text = f"{start}---\n{fields}\n---\nbody\n".replace("\n", newline)
    memory = record.parse(Path("x.md"), text)
    assert (memory.type, memory.paths, memory.body) == (
        "feedback",
        ("**/*.py", "src/{a,b}.ts"),
        "body",
    )
    assert memory.pinned
    assert not parse(frontmatter.with_field(text, "pinned", None)).pinned


def test_a_file_without_frontmatter_is_described_by_its_opening():
    memory = parse("# Use pnpm\n\nNot npm.\n")
    assert (memory.name, memory.description, memory.type) == (FILE.stem, "Use pnpm", "feedback")


def test_an_unclosed_block_is_read_and_never_gains_a_second():
    text = "---\nname: no\n\nThe body.\n\n---\n\nMore."
    assert (parse(text).name, parse(text).body) == ("no", "The body.\n\n---\n\nMore.")
    assert parse(text).flaw
    pinned = frontmatter.with_field(text, "pinned", True)
    assert pinned == "---\nname: no\npinned: true\n---\n\nThe body.\n\n---\n\nMore."


@given(one_line, one_line, st.lists(one_line, max_size=3), one_line)
def test_what_is_written_is_strict_yaml_and_reads_back(name, description, errors, body):
    text = frontmatter.compose(name, description, {"errors": errors, "type": "user"}, body)
    memory = parse(text)
    assert (memory.name, memory.description, list(memory.errors)) == (name, description, errors)
    strict = YAML(typ="safe", pure=True).load(text.split("\n---\n")[0])
    assert (strict["name"], strict["description"]) == (name, description)


@given(junk, st.sampled_from(["\n", "\r\n"]))
def test_setting_a_field_keeps_the_rest(text, newline):
    text = text.replace("\n", newline)
    before, after = parse(text), parse(frontmatter.with_field(text, "pinned", True))
    assert after.pinned
    assert (after.name, after.type, after.tags, after.body) == (
        *(before.name, before.type, before.tags, before.body),
    )
