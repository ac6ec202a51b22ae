"""Noticing, in a prompt, something that would still hold in a later, unrelated task. Hot path."""

_CUES = {
    "user": ("i'm new to", "i am new to", "i'm not familiar", "my background", "i'm a ", "i am a "),
    "correction": ("stop doing", "you keep ", "next time", "i told you", "never again"),
    "preference": ("from now on", "going forward", "i prefer", "keep doing", "in the future"),
    "invariant": ("we always", "we never", "should always", "should never", "must always"),
}


class Candidate:
    __slots__ = ("kind", "score", "sentence")

    def __init__(self, kind: str, sentence: str, score: float) -> None:
        self.kind = kind
        self.sentence = sentence
        self.score = score


def notice(prompt: str) -> Candidate | None:
    if prompt.lstrip().startswith(("/", "<")):
        return None
    for sentence in prompt[:4000].replace(". ", ".\n").splitlines():
        for kind, cues in _CUES.items():
            if any(cue in sentence.lower() for cue in cues):
                return Candidate(kind, sentence.strip(), 1.0)
    return None
