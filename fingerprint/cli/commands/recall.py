import os
from typing import Annotated

import typer

from fingerprint.cli import commands, memories, output
from fingerprint.memory.index import Audience, Index
from fingerprint.memory.search.ranking import rank
from fingerprint.memory.store import read_entry, run_by_agent

_MOST = 10

PANEL = commands.EVERYDAY
app = typer.Typer()


@app.command()
def recall(
    query: Annotated[list[str], typer.Argument(metavar="QUERY", help="Words to look for.")],
    agent: Annotated[str, typer.Option(metavar="NAME", help="Search as this subagent.")] = "",
    as_json: memories.AsJson = False,
) -> None:
    """Search the memories, best first."""
    store = memories.open_store()
    places, rules = store.places, store.rules
    kept = os.path.isdir(places.state) and os.access(places.state, os.W_OK)
    index = Index(places, memories.open_ledger(places, writing=kept), scratch=not kept)
    index.catch_edits()
    hidden = index.hidden_from(Audience(agent, store.client, list(rules.stores)))
    if not (agent or store.client or run_by_agent()):
        hidden -= {card.id for card in index.cards("special AND agent || client != ''")}
    entries = [
        read_entry(places, rules, card.scope, card.file)
        for hit in rank(index.db, " ".join(query), hidden, _MOST)
        for card in index.cards("id = ?", hit.id)
    ]
    memories.print_memories(store, entries, as_json=as_json)
    if not entries and not as_json:
        output.say("No memory matches.")
