"""One question on the screen. Escape goes back."""

from collections.abc import Callable
from typing import Any

import questionary
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent, merge_key_bindings
from pydantic import ValidationError
from questionary import Choice

from fingerprint.cli import output
from fingerprint.interview.progress import Interview
from fingerprint.interview.questions import Question
from fingerprint.spec import frictions
from fingerprint.spec.answers import Answers

_OTHER, _UNSURE = "\0other", "\0unsure"
_TICK = "(space ticks, Enter goes on, Esc goes back)"
_PICK = "(Enter picks, Esc goes back)"


class BackError(Exception):
    """Escape was pressed."""


def show(prompt: questionary.Question) -> Any:
    keys = KeyBindings()

    @keys.add("escape", eager=True)
    def _back(event: KeyPressEvent) -> None:
        event.app.erase_when_done = True
        event.app.exit(exception=BackError())

    application = prompt.application
    application.ttimeoutlen = 0.1
    application.key_bindings = merge_key_bindings([application.key_bindings or keys, keys])
    return prompt.unsafe_ask()


def pick(prompt: str, options: dict[str, str], default: str | None = None) -> str:
    choices = [Choice(output.printable(label), key) for key, label in options.items()]
    return str(show(questionary.select(prompt, choices, default, instruction=_PICK)))


def tick(prompt: str, options: dict[str, str], ticked: Any = ()) -> list[str]:
    choices = [
        Choice(output.printable(label), key, checked=key in ticked)
        for key, label in options.items()
    ]
    return list(show(questionary.checkbox(prompt, choices, instruction=_TICK)))


def line(
    prompt: str,
    default: str = "",
    check: Callable[[str], bool | str] | None = None,
    hint: str = "",
) -> str:
    placeholder = [("fg:ansibrightblack", hint)]
    asked = questionary.text(prompt, output.printable(default), check, placeholder=placeholder)
    return str(show(asked)).strip()


def ask(interview: Interview, question: Question) -> None:
    """Ask, and record the answer."""
    default = interview.default(question)
    means: dict[str, list[str]] = {}
    value: Any
    match question.kind:
        case "frictions":
            value, means = _frictions(question, default)
        case "one":
            options = interview.options(question)
            if isinstance(question.unsure, str) and question.unsure:
                options[question.unsure] += " (safe if unsure)"
            value = pick(question.prompt, options, default if default in options else None)
        case "several":
            value = tick(question.prompt, question.options, default)
        case "yes-no":
            value = pick(question.prompt, {"y": "Yes", "n": "No"}, "y" if default else "n") == "y"
        case "line":
            value = line(question.prompt, default, _checker(question.key), question.hint)
        case "lines":
            value = _lines(question, default, interview.hints.suggestions.get(question.key, []))
    interview.record(question.key, value, means)


def _frictions(question: Question, default: Any) -> tuple[list[str], dict[str, list[str]]]:
    earlier = {
        entry: frictions.FRICTIONS[entry].label if entry in frictions.FRICTIONS else entry
        for entry in default
    }
    extras = {_OTHER: "Something else, in my own words", _UNSURE: "Not sure yet: start small"}
    ticked = tick(question.prompt, question.options | earlier | extras, default)
    chosen = [entry for entry in ticked if entry not in extras]
    if _UNSURE in ticked and not chosen:
        chosen = list(question.unsure)
    words = line("In your own words:", check=_checker(question.key)) if _OTHER in ticked else ""
    if not words:
        return chosen, {}
    words = " ".join(words.split())
    everything = {name: friction.label for name, friction in frictions.FRICTIONS.items()}
    meant = tick("Which of these does that mean, if any?", everything, frictions.meant_by(words))
    return [*chosen, words], {words: meant}


def _lines(question: Question, default: Any, suggestions: list[str]) -> list[str]:
    known = {text: text for text in (*default, *suggestions)}
    lines = tick(question.prompt, known, default) if known else []
    if not known:
        output.say(f"? {question.prompt}", style="bold")
    while text := line(
        "Another (Enter for no more):" if lines or known else "One a line (Enter for none):",
        check=_checker(question.key),
        hint="" if lines else question.hint,
    ):
        lines.append(text)
    return lines


def _checker(key: str) -> Callable[[str], bool | str]:
    def check(text: str) -> bool | str:
        try:
            Answers.model_validate({key: text} if text.strip() else {})
        except ValidationError as error:
            return "The answer " + error.errors()[0]["msg"].removeprefix("Value error, ")
        return True

    return check
