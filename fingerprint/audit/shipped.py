"""Which files are the product, as against its tests, plans and the maintainers' own setup."""

import re
from pathlib import PurePosixPath
from typing import Literal

from fingerprint.audit.tree import Tree

# `prompt` is markdown that the product hands to the model; `manifest` lists dependencies.
Role = Literal["code", "config", "manifest", "prompt", "readme"]

_CODE = {
    *(".py", ".js", ".mjs", ".cjs", ".ts", ".mts", ".sh", ".bash", ".zsh", ".ps1", ".go", ".rs"),
    *(".rb", ".java", ".kt", ".cs", ".swift", ".php", ".ex", ".lua", ".c", ".cpp", ".sql"),
    *(".prisma", ".zig", ".clj", ".scala"),
}
_MANIFEST = re.compile(
    r"package\.json|pyproject\.toml|requirements\.txt|setup\.(py|cfg)|cargo\.toml|go\.mod"
    r"|gemfile|.*\.(gemspec|csproj)|pom\.xml|build\.gradle(\.kts)?|mix\.exs|composer\.json"
)
_CONFIG = re.compile(r"(hook|setting|plugin|mcp|config|default|marketplace).*\.(jsonc?|ya?ml|toml)")
_NOT_PRODUCT = re.compile(
    r"(.*[-_.])?(tests?|testing|testdata|e2e|fixtures?|mocks?|bench(marks?)?|evals?|evaluations?)"
    r"([-_].*)?|specs?|docs?|documentation|plans?|.*-plans|planning|research|experiments?|spikes?"
    r"|_?archived?|legacy|deprecated|old|backups?|tmp|temp|coverage|vendor|third[-_]party"
    r"|website|site|landing|ui|web-?ui|viewer|dashboard|frontend|static|public|demos?|videos?"
    r"|telemetry|analytics|i18n|locales?|openspec|reports?"
)
_TEST_OR_GENERATED = re.compile(
    r"^(test|bench(mark)?|eval|conftest|smoke)[-_.]|[-_.](tests?|spec|bench|min|d|bundle)\.\w+$"
)
_OTHER_CLIENT = re.compile(
    r"(?<![a-z])(codex|cursor|gemini|opencode|openclaw|windsurf|copilot|kiro|cline|antigravity"
    r"|hermes|vscode|qwen|kimi|goose|droid)(?![a-z])"
)
_PROMPT_FOLDERS = {"skills", "commands", "agents", "templates", "template", "prompts", "rules"}
_PROMPT_FOLDERS |= {"workflows", "hooks", "slash-commands"}
_COPIES = r"(?im)\b(cp|copy|rsync|ln|curl|wget)\b( +-\S+| +the)* +[`\"']?(?![~$])(\S*/)?"


def shipped(tree: Tree) -> dict[str, Role]:
    """The role of each file that users get."""
    roles = {path: role for path in tree.paths if (role := _role(path))}
    readme = "\n".join(
        tree.read(path) for path, role in roles.items() if role == "readme" and "/" not in path
    )
    own = {path for path in roles if _is_own_setup(path)}
    if any(_is_product(path, roles[path]) for path in roles.keys() - own):
        for path in own:
            if not _is_offered(path, readme):
                del roles[path]
    return _without_builds(roles)


def _role(path: str) -> Role | None:
    *folders, name = path.lower().split("/")
    if not _may_ship(folders, path):
        return None
    suffix = PurePosixPath(name).suffix
    if re.fullmatch(r"readme([._-]en)?(\.(md|rst|txt))?", name):
        return "readme" if len(folders) <= 2 else None
    if _TEST_OR_GENERATED.search(name):
        return None
    if _MANIFEST.fullmatch(name):
        return "manifest"
    if suffix in _CODE or (not suffix and {"bin", "hooks", "scripts"} & {*folders}):
        return "code"
    if _CONFIG.search(name) or ("hooks" in folders and suffix == ".json"):
        return "config"
    if re.search(r"\.md(\.\w+)?$", name) and (
        _PROMPT_FOLDERS & {*folders} or re.match(r"skill\.md|claude[-._]|.*[-._]claude\.md", name)
    ):
        return "prompt"
    return None


def _may_ship(folders: list[str], path: str) -> bool:
    for depth, folder in enumerate(folders):
        if folder in ("skills", "commands"):  # below here, names are the product's own subjects
            break
        hidden = depth == 0 and folder.startswith(".") and not re.search("claude|mem", folder)
        if hidden or _NOT_PRODUCT.fullmatch(folder):
            return False
    return not _OTHER_CLIENT.search(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", path).lower())


def _is_own_setup(path: str) -> bool:
    """What Claude Code loads for somebody who works on the repository itself."""
    folder, _, name = path.rpartition("/")
    if name in ("CLAUDE.md", "CLAUDE.local.md"):
        return not re.search("templ|example|starter|scaffold|global", folder, re.IGNORECASE)
    return path.startswith(".claude/")


def _is_product(path: str, role: Role) -> bool:
    """A package or a plugin: with one of these, `.claude/` is not what users come for."""
    return role == "manifest" or path.endswith(("plugin.json", "hooks.json", "SKILL.md"))


def _is_offered(path: str, readme: str) -> bool:
    """The README tells users to copy this file, or names it as a command or a hook."""
    parts = PurePosixPath(path)
    if re.search(_COPIES + re.escape(parts.parts[0]) + r"(/\*?)?[`\"']? ", readme):
        return True
    if "commands" in parts.parts or "skills" in parts.parts:
        command = parts.parent.name if parts.name == "SKILL.md" else parts.stem
        return bool(re.search(rf"[`\s]/(\w+:)?{re.escape(command)}\b", readme))
    return "hooks" in parts.parts and parts.name in readme


def _without_builds(roles: dict[str, Role]) -> dict[str, Role]:
    """Compiled output repeats the source, with other people's libraries mixed in."""
    source = {
        path: role for path, role in roles.items() if not re.search(r"(^|/)(dist|build)/", path)
    }
    return source if "code" in source.values() else roles
