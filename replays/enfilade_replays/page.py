"""A replay as one web page, which needs no server and fetches nothing."""

import json
from base64 import b64encode
from hashlib import sha256
from html import escape
from importlib.resources import files
from string import Template
from typing import Any

from enfilade_engine import REFEREE, SPECTATOR
from enfilade_engine.kernel import Vocabulary
from enfilade_replays.files import checked_view
from enfilade_replays.frames import Json, frames
from enfilade_replays.narration import printable, vocabulary_of
from enfilade_replays.replay import Replay


def replay_page(replay: Replay, *, viewer: str | None = REFEREE) -> str:
    """The referee's page offers every view. Any other holds only what that viewer saw."""
    replay = checked_view(replay, viewer)
    title = printable(replay.setup.title or replay.state(1).name)
    script, style = (
        _asset("table.js") + _asset("replay.js"),
        _asset("table.css") + _asset("replay.css"),
    )
    policy = f"default-src 'none'; script-src {_pinned(script)}; style-src {_pinned(style)}"
    # With no "<" in it, nothing that a user typed can close the element that holds the data.
    data = json.dumps(_data(replay), separators=(",", ":")).replace("<", "\\u003c")
    page = Template(_asset("replay.html"))
    return page.substitute(
        title=escape(title), policy=policy, style=style, script=script, data=data
    )


def _data(replay: Replay) -> Json:
    vocabulary, opening = vocabulary_of(replay.setup.ruleset), replay.state(1)
    labels: dict[str | None, str] = {REFEREE: "Referee"}
    labels.update((side, opening.name_of(side)) for side in opening.sides)
    labels[SPECTATOR] = "Spectator"
    # Most frames are alike in every view, so each distinct one is stored once.
    numbers: dict[str, int] = {}
    distinct: list[Json] = []
    views = []
    for viewer in labels if replay.view is REFEREE else [replay.view]:
        order = []
        for frame in frames(checked_view(replay, viewer), vocabulary):
            order.append(numbers.setdefault(json.dumps(frame), len(numbers)))
            if order[-1] == len(distinct):
                distinct.append(frame)
        views.append({"label": labels.get(viewer, viewer), "frames": order})
    joins = (record for record in replay.records if record.kind == "join")
    players = replay.setup.players | {r.seat: str(r.details.get("player", "")) for r in joins}
    return {
        "ruleset": {"name": opening.ruleset, **_terms(vocabulary)},
        "players": [[seat, name] for seat, name in players.items() if name],
        "views": views,
        "frames": distinct,
    }


def _terms(vocabulary: Vocabulary) -> Json:
    groups: dict[str, Any] = {"traits": vocabulary.traits, "terrain": vocabulary.terrain}
    terms = {
        group: [{"name": t.name, "label": t.label, "role": t.role} for t in members.values()]
        for group, members in groups.items()
    }
    return terms | {"rules": [{"name": key, "label": v} for key, v in vocabulary.rules.items()]}


def _asset(name: str) -> str:
    return files("enfilade_replays").joinpath("assets", name).read_text(encoding="utf-8")


def _pinned(source: str) -> str:
    return f"'sha256-{b64encode(sha256(source.encode()).digest()).decode()}'"
