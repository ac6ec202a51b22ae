"""The interview in a terminal: the questions, then a summary on which any answer can change."""

import contextlib

from fingerprint.cli import output
from fingerprint.cli.wizard import prompts
from fingerprint.interview import questions
from fingerprint.interview.progress import Interview
from fingerprint.interview.questions import Question
from fingerprint.spec.answers import Answers

_DONE = ""
_ALWAYS_LISTED = ("team", "agents", "decay_from", "injection")


def conduct(interview: Interview) -> Answers:
    while True:
        question = interview.next()
        try:
            if question:
                prompts.ask(interview, question)
            elif changed := _summary(interview):
                with contextlib.suppress(prompts.BackError):
                    prompts.ask(interview, changed)
            else:
                return interview.answers
        except prompts.BackError:
            interview.back()


def _summary(interview: Interview) -> Question | None:
    relevant = list(interview.relevant())
    listed = {q.key: q for q in questions.load() if q in relevant or q.key in _ALWAYS_LISTED}
    room = max(output.console.width - 24, 20)
    options = {_DONE: "Looks right: go on"}
    for key, question in listed.items():
        text = _describe(question, getattr(interview.answers, key))
        options[key] = (
            f"{question.label:<17}{text if len(text) <= room else text[: room - 1] + '…'}"
        )
    output.say()
    return listed.get(prompts.pick("Your answers. Pick one to change it.", options))


def _describe(question: Question, value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, tuple):
        empty = "follows from your answers" if question.key == "injection" else "none"
        return "; ".join(value) or empty
    return str(value or ("the default" if question.key == "decay_from" else "none"))
