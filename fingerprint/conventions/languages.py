"""What there is to know about each language to count its habits."""

import re
from dataclasses import dataclass

_STRINGS = r""""(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'"""
_C_LIKE = rf"//[^\n]*|/\*(?s:.*?)\*/|`(?:[^`\\]|\\(?s:.))*`|\"\"\"(?s:.*?)\"\"\"|{_STRINGS}"
_HASH = rf"(?<![$\w{{])#[^\n]*|\"\"\"(?s:.*?)\"\"\"|'''(?s:.*?)'''|{_STRINGS}"
_SCRIPT_FUNCTION = (
    r"\bfunction\*? +(\w+)|\b(?:const|let) (\w+) = (?:async )?(?:\([^()\n]*\)[^=\n]{0,60}|\w+ )=>"
)
_METHOD = r"^[ \t]*(?:public|private|protected|internal)(?: [\w<>\[\],.?]+){1,5} (\w+)\("


@dataclass(frozen=True)
class Language:
    name: str
    suffixes: str
    literals: str  # comments and strings, whose insides are not code
    functions: str = ""  # each group may hold a function's name
    quotes: bool = False  # whether its two kinds of quote mean the same
    semicolons: bool = False  # whether they are optional
    aliases: str = ""  # other names that prose has for it


LANGUAGES = (
    Language("Python", ".py .pyi", _HASH, r"\bdef (\w+)", quotes=True),
    Language("JavaScript", ".js .jsx .mjs .cjs", _C_LIKE, _SCRIPT_FUNCTION, True, True, "JS JSX"),
    Language("TypeScript", ".ts .tsx .mts .cts", _C_LIKE, _SCRIPT_FUNCTION, True, True, "TS TSX"),
    # Go spells what is exported with a capital, so only the rest of a name shows a style.
    Language("Go", ".go", _C_LIKE, r"^func (?:\([^)]*\) )?(?!Test|Bench|Example)([a-z]\w*)"),
    Language("Rust", ".rs", _C_LIKE, r"\bfn (\w+)"),
    Language("Ruby", ".rb .rake", _HASH, r"\bdef (?:self\.)?(\w+)", quotes=True),
    Language("Java", ".java", _C_LIKE, _METHOD),
    Language("Kotlin", ".kt .kts", _C_LIKE, r"\bfun (\w+)\("),
    Language("C#", ".cs", _C_LIKE, _METHOD),
    Language("Swift", ".swift", _C_LIKE, r"\bfunc (\w+)"),
    Language("PHP", ".php", _C_LIKE, r"\bfunction (\w+)"),
    Language("Dart", ".dart", _C_LIKE, quotes=True),
    Language("C", ".c .h", _C_LIKE),
    Language("C++", ".cc .cpp .cxx .hpp .hh", _C_LIKE),
    Language("Shell", ".sh .bash", _HASH, r"^(?:function )?(\w+) ?\(\) *\{", aliases="Bash"),
    Language("CSS", ".css .scss .less", rf"/\*(?s:.*?)\*/|{_STRINGS}", aliases="SCSS"),
)

_BY_SUFFIX = {suffix: language for language in LANGUAGES for suffix in language.suffixes.split()}


def language_of(path: str) -> Language | None:
    return _BY_SUFFIX.get("." + path.rpartition(".")[2].lower())


def named_in(text: str) -> tuple[str, ...]:
    """The languages that a sentence or a heading names, by name or by suffix."""
    words = set(re.findall(r"\.?\w[\w#+]*", text))
    words |= {word.lower() for word in words if len(word) > 3}
    return tuple(
        language.name
        for language in LANGUAGES
        if words & {language.name, *f"{language.suffixes} {language.aliases}".split()}
        or (len(language.name) > 3 and language.name.lower() in words)
    )
