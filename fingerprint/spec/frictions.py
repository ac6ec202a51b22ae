"""What people forget and re-explain, and which of it their own words mean."""

import re
import unicodedata
from dataclasses import dataclass


@dataclass(frozen=True)
class Friction:
    label: str  # as the user would say it
    cues: str  # a regular expression for the starts of words that point to it


FRICTIONS = {
    "role": Friction(
        "Who I am and what I know",
        r"role|who i am|my (background|job|experience|expertise|level|skills?)|i'?m an? |i am an? "
        r"|about me|myself|senior|junior|beginner|角色|背景|役割",
    ),
    "project": Friction(
        "What this project is",
        r"(what|about) (the|this|our|my) (project|app|product|service|repo|codebase)|stack"
        r"|project( context| overview| goals?| setup|s?$)|architecture|purpose|项目|プロジェクト",
    ),
    "preferences": Friction(
        "How I like to work",
        r"prefer|style|tone|brief|concise|verbos|terse|i like|format|emoji|偏好|好み",
    ),
    "invariants": Friction(
        "Rules the code must keep",
        r"invariant|rules?\b|convention|constraint|standards?\b|naming|polic(y|ies)|规则|规范|ルール",
    ),
    "corrections": Friction(
        "Corrections I have already made",
        r"correct|mistake|told|feedback|scold|keeps? (doing|using|adding)|not to\b|纠正|指摘",
    ),
    "decisions": Friction(
        "Decisions, open and settled",
        r"decid|decision|chose|picked|trade-?off|agreed|settled|adrs?\b|open question|决定|決定",
    ),
    "file-gotchas": Friction(
        "Traps in particular files",
        r"gotcha|quirk|trap|pitfall|fragile|footgun|caveat|(tricky|which|certain) (file|module)"
        r"|files? .*(edit|touch)|(edit|touch).* files?|陷阱|落とし穴",
    ),
    "recurring-errors": Friction(
        "Errors that keep coming back",
        r"error|exception|fail|crash|bugs?\b|flak|traceback|stack ?trace|报错|错误|エラー",
    ),
    "where-i-left-off": Friction(
        "Where I left off",
        r"le(ft|ave) off|where (i|we) (was|were|stopped)|what (i|we) (was|were)|hand-?off|progress"
        r"|yesterday|last (session|time)|next steps?|unfinished|进度|続き",
    ),
    "already-built": Friction(
        "What has already been built",
        r"already (been )?(built|implemented|done|exist|wr[io]t|shipped)|duplicat|rebuil|ticket"
        r"|re-?implement|重复|実装済",
    ),
    "why-code": Friction(
        "Why the code is the way it is",
        r"why\b.*\b(code|function|built|written|exists?|designed|way)|rationale|intent|为什么|なぜ",
    ),
}

STATIC = ("role", "project", "preferences", "invariants")


def canonical(word: str) -> str:
    """A fixed choice, however it was capitalised or hyphenated."""
    return re.sub(r"[\s_]+", "-", unicodedata.normalize("NFKC", word).strip().lower())


def meant_by(text: str) -> tuple[str, ...]:
    """The frictions that an answer names or describes."""
    for name in (canonical(text), canonical(text) + "s"):
        if name in FRICTIONS:
            return (name,)
    words = text.lower().replace("’", "'")
    return tuple(
        name
        for name, friction in FRICTIONS.items()
        if re.search(rf"(?<![a-z])(?:{friction.cues})", words)
    )
