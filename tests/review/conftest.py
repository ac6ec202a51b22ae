import tomllib

import pytest

from fingerprint.memory import frontmatter
from fingerprint.memory.usage import Usage
from fingerprint.places import Places
from fingerprint.review import survey
from fingerprint.review.staging import Review
from fingerprint.spec.answers import Answers
from fingerprint.spec.model import Audit
from fingerprint.wiring import install

STORE = ".claude/memory"


class Project:
    """The sandbox with a spec, and shortcuts to the states that a review meets."""

    def __init__(self, box):
        self.box = box

    def init(self, answers=""):
        given = Answers(**{"forget": ["corrections"]} | tomllib.loads(answers))
        install.propose(Places(self.box.root), given, Audit(), private=False).plan.write()
        return self

    def memory(self, file, text, why="", type="project", **fields):
        body = f"{text}\n\n**Why:** {why}" if why else text
        name = file.rpartition("/")[2]
        content = frontmatter.compose(name, text[:200], {"type": type, **fields}, body)
        return self.box.write(f"{STORE}/{file}.md", content)

    def text(self, file):
        return self.box.read(f"{STORE}/{file}.md")

    @property
    def usage(self):
        return Usage(Places(self.box.root))

    @property
    def archived(self):
        return sorted(path.stem for path in (self.box.root / STORE / "_archive").rglob("*.md"))

    def idle(self, count, *events):
        """Sessions in which nothing is accessed, each with these triggers and outcomes."""
        self.box.hook("SessionStart", "enrolling", source="startup")
        usage = self.usage
        for _ in range(count):
            session = f"idle-{usage.sessions}"
            usage.join(session, False, "", "")
            usage.mark_counted(session)
            usage.advance()
            for trigger, outcome in events:
                usage.record(session, "", "", trigger, outcome)

    def findings(self, *kinds, cwd=""):
        found = [each.to_json() for each in survey.findings(Review(Places(self.box.root / cwd)))]
        return [finding for finding in found if not kinds or finding["kind"] in kinds]

    def named(self, kind):
        return sorted(sorted(finding["memories"]) for finding in self.findings(kind))

    def yes(self, **options):
        return self.box.run("review", "--yes", "--no-verify", **options)

    def pnpm_rules(self, folder="", type="project"):
        self.memory(f"{folder}a", "Use pnpm to install packages", "one lockfile", type)
        self.memory(f"{folder}b", "Run scripts with pnpm run", "", type, paths=["web/**"])
        self.memory(f"{folder}c", "Use pnpm dlx instead of npx", "npx skips the store", type)
        self.memory(f"{folder}d", "Pin the pnpm version with corepack", "", type, errors=["EBADPM"])
        self.memory(f"{folder}e", "CI installs with pnpm and a frozen lockfile", "", type)


@pytest.fixture
def project(box):
    return Project(box)
