"""Draws, and undo in a match: what a seat may do alone, and what needs the others."""

from itertools import takewhile
from typing import NamedTuple

from enfilade_engine import Game, Refusal, Result
from enfilade_engine.kernel.records import OUT_OF_TURN, line_to
from enfilade_engine.kernel.undoing import is_free_undo, redo_target, undo_target
from enfilade_service.hosting.hosted import Hosted
from enfilade_service.hosting.tokens import REFEREE_HOLDER


class Proposal(NamedTuple):
    topic: str
    version: int = 0


def open_proposals(game: Game) -> dict[Proposal, list[str]]:
    """With the seats that have agreed. A proposal lapses when the position changes."""
    proposals: dict[Proposal, list[str]] = {}
    for record in game.records[game.decision_id :]:
        if record.kind == "consent" and record.topic == "nothing":
            proposals.clear()
        elif record.kind == "consent":
            proposal = Proposal(record.topic, record.details.get("version", 0))
            proposals.setdefault(proposal, []).append(record.seat)
    return proposals


def agree_draw(hosted: Hosted, seat: str) -> None:
    if hosted.game.result:
        raise Refusal("game-over", "The game is over.")
    if _all_consent(hosted, seat, Proposal("draw")):
        hosted.game.end(Result((), "agreed"), seat=seat, actor="seat")


def decline(hosted: Hosted, seat: str) -> None:
    if not open_proposals(hosted.game):
        raise Refusal("nothing-to-decline", "No proposal is open.")
    hosted.game.remark("consent", "nothing", {}, seat=seat)


def undo(hosted: Hosted, holder: str, version: int) -> None:
    records = hosted.game.records
    _require_unfinished_match(hosted)
    target = version or undo_target(records, None if holder == REFEREE_HOLDER else holder)
    undone = takewhile(lambda record: record.version > target, line_to(records, len(records)))
    imposed = any(r.kind == "command" and r.actor in ("referee", "clock") for r in undone)
    free = not imposed and is_free_undo(records, holder, target)
    _return(hosted, holder, target, "undo", free=free)


def redo(hosted: Hosted, holder: str) -> None:
    records = hosted.game.records
    _require_unfinished_match(hosted)
    target = redo_target(records)
    since = (record for record in records[target:] if record.kind not in OUT_OF_TURN)
    free = all(record.seat == holder and record.topic != "agreed-undo" for record in since)
    _return(hosted, holder, target, "redo", free=free)


def _require_unfinished_match(hosted: Hosted) -> None:
    if hosted.is_match and hosted.game.result:
        raise Refusal("game-over", "A finished match cannot be undone. Fork it instead.")


def _return(hosted: Hosted, holder: str, version: int, topic: str, *, free: bool) -> None:
    game = hosted.game
    game.require_returnable(version)
    if holder == REFEREE_HOLDER:
        game.return_to(version, topic=topic)
    elif not hosted.is_match or (free and not hosted.is_out_of_time_at(version)):
        game.return_to(version, topic=topic, seat=holder, actor="seat")
    elif _all_consent(hosted, holder, Proposal("undo", version)):
        game.return_to(version, topic="agreed-undo", seat=holder, actor="seat")


def _all_consent(hosted: Hosted, seat: str, proposal: Proposal) -> bool:
    """Logs the seat's consent. A sandbox's bots go along with anything, and a match's never do."""
    game, mine = hosted.game, hosted.info.seats[seat]
    sides_with_players = {hosted.info.seats[human] for human in hosted.human_seats}
    if hosted.is_match and (
        sides_with_players != set(hosted.info.seats.values()) or sides_with_players == {mine}
    ):
        raise Refusal("no-consent", "In a match this needs an opposing player, or the referee.")
    agreed = open_proposals(game).get(proposal, [])
    if seat not in agreed:
        details = {"version": proposal.version} if proposal.version else {}
        game.remark("consent", proposal.topic, details, seat=seat)
    return set(hosted.human_seats) <= {seat, *agreed}
