"""What the hooks would do with an event, tried on copies of the records."""

from dataclasses import dataclass

from fingerprint.hooks.entry import respond
from fingerprint.hooks.session import Session
from fingerprint.places import Places
from fingerprint.spec.rules import TRIGGERS


@dataclass
class Rehearsal:
    memories: list[dict[str, str]]
    context: str
    triggers: list[str]


def rehearse(
    places: Places, prompt: str, file: str, error: str, command: str, agent: str
) -> Rehearsal:
    """In a session that has been told nothing yet. Empty inputs are skipped."""
    events: list[tuple[str, str, dict[str, object]]] = [
        (file, "PreToolUse", {"tool_name": "Read", "tool_input": {"file_path": file}}),
        (error, "PostToolUseFailure", {"error": error}),
        (command, "PreToolUse", {"tool_name": "Bash", "tool_input": {"command": command}}),
        (prompt, "UserPromptSubmit", {"prompt": prompt}),
    ]
    session = Session("", {"session_id": "rehearsal", "agent_type": agent}, places, scratch=True)
    session.index.catch_edits()
    said = []
    for given, event, fields in events:
        if given:
            session.event, session.payload = event, session.payload | fields
            reply = respond(session)
            said.append(reply.deny or reply.context)
    return Rehearsal(
        [
            {
                "file": key.removeprefix("project:") or "(this prompt)",
                "trigger": trigger,
                "why": why,
                "outcome": outcome,
            }
            for key, trigger, why, outcome in session.outcomes
            if outcome != "in-context"
        ],
        "\n".join(filter(None, said)),
        [trigger for trigger in TRIGGERS if trigger in session.rules.features],
    )
