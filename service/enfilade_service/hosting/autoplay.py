"""The moves that fall to the server: a bot's, a standing order's, and the clock's."""

from enfilade_engine import Command, get_bot, play_move
from enfilade_service.hosting.hosted import Hosted, now_ms
from enfilade_service.hosting.orders import ordered_answer, orders_in
from enfilade_service.store import Progress, Status

TAKEOVER_MS = 2000
"""How long other servers leave an immediate move to the server that made it due."""


def progress_of(hosted: Hosted) -> Progress:
    game, state = hosted.game, hosted.game.state
    status: Status = "finished" if state.result else "playing" if game.started else "waiting"
    awaited = state.pending.seat if state.pending else ""
    due = now_ms() + TAKEOVER_MS if has_immediate_move(hosted) else hosted.deadline_ms
    return Progress(game.version, status, awaited, due, dict(hosted.joined), state.result)


def has_immediate_move(hosted: Hosted) -> bool:
    pending = hosted.game.state.pending
    return pending is not None and (
        pending.seat in hosted.info.bots or _ordered(hosted) is not None
    )


def play_due_move(hosted: Hosted) -> None:
    game = hosted.game
    if (decision := game.decision) is None:
        return
    if decision.seat in hosted.info.bots:
        play_move(game, get_bot(hosted.info.bots[decision.seat]))
    elif command := _ordered(hosted):
        game.submit(command, actor="orders")
    elif (deadline := hosted.deadline_ms) is not None and deadline <= now_ms():
        game.submit(decision.default, actor="clock")


def _ordered(hosted: Hosted) -> Command | None:
    pending = hosted.game.state.pending
    if not (pending and pending.trigger and (orders := orders_in(hosted.orders.get(pending.seat)))):
        return None
    decision = hosted.game.decision
    return ordered_answer(orders, decision, hosted.game.view(decision.side)) if decision else None
