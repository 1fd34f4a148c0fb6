"""Looking at the table, and what a seat can do."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from time import thread_time
from typing import get_args

import msgspec

from enfilade.v1 import decisions_pb2, games_pb2, table_pb2
from enfilade.v1 import referee_pb2 as rpc
from enfilade.v1.decisions_pb2 import StandingOrder
from enfilade_engine import REFEREE, Refusal
from enfilade_engine.kernel import suggestion
from enfilade_engine.kernel.vocabulary import PieceRole
from enfilade_engine.odds import Effort, odds_of
from enfilade_service.api.calls import Call, checked_version, text
from enfilade_service.hosting import consent
from enfilade_service.hosting.autoplay import has_immediate_move
from enfilade_service.hosting.host import rule_failures
from enfilade_service.hosting.hosted import Hosted
from enfilade_service.hosting.orders import Order, orders_in
from enfilade_service.hosting.tokens import REFEREE_HOLDER
from enfilade_service.wire.commands import command_from
from enfilade_service.wire.decisions import decision_message, preview_message
from enfilade_service.wire.games import state_message
from enfilade_service.wire.mirror import mirror, thousandths
from enfilade_service.wire.odds import odds_message

_MOST_ORDERS = 100
_ODDS_EFFORT = Effort(runs=2000, samples=1000, clock=thread_time, seconds=1.5)
# One thread, so that any number of requests for odds leaves the event loop its share of the time.
_RECKONER = ThreadPoolExecutor(1, "odds")
_RESPONSES = {
    StandingOrder.RESPONSE_REACT: "react",
    StandingOrder.RESPONSE_DECLINE: "decline",
    StandingOrder.RESPONSE_ASK: "ask",
}


async def get_state(call: Call, request: rpc.GetStateRequest) -> table_pb2.State:
    access = await call.access(request.game_id)
    async with call.host.open(access) as hosted:
        version = checked_version(hosted, request.version)
        return state_message(hosted.game.view(hosted.viewer(access.holder), version), version)


async def get_decision(call: Call, request: rpc.GetDecisionRequest) -> decisions_pb2.Decision:
    access = await call.access(request.game_id)
    async with call.host.open(access) as hosted:
        decision = hosted.game.decision
        if decision is None:
            return decisions_pb2.Decision()
        if hosted.viewer(access.holder) in (REFEREE, decision.side):
            message = decision_message(decision)
            message.automatic = has_immediate_move(hosted)
        else:
            message = decisions_pb2.Decision(side=decision.side, seat=decision.seat)
        message.id = hosted.game.decision_id
        if deadline := hosted.deadline_ms:
            message.expire_time.FromMilliseconds(deadline)
        return message


async def preview_command(call: Call, request: rpc.PreviewCommandRequest) -> decisions_pb2.Preview:
    access = await call.access(request.game_id)
    async with call.host.open(access) as hosted:
        _require_current(hosted, request.decision_id or hosted.game.decision_id)
        decision = hosted.game.pending()
        if hosted.viewer(access.holder) not in (REFEREE, decision.side):
            raise Refusal("not-your-turn", f"The game is waiting for {decision.seat}.")
        command = command_from(request.command)
        message = preview_message(decision.preview(command))
        if not (request.include_odds and message.legal):
            return message
        # The game may be played on while another thread reckons, so that thread gets its own.
        twin = hosted.twin()
    with rule_failures(access.game_id):
        if odds := await asyncio.wrap_future(
            _RECKONER.submit(odds_of, twin, command, _ODDS_EFFORT)
        ):
            message.odds.CopyFrom(odds_message(odds))
    return message


async def submit_command(call: Call, request: rpc.SubmitCommandRequest) -> games_pb2.Change:
    def submit(hosted: Hosted, holder: str) -> None:
        if not request.decision_id:
            raise Refusal(
                "missing-argument", "Give the decision_id of the decision being answered."
            )
        _require_current(hosted, request.decision_id)
        if holder == REFEREE_HOLDER:
            hosted.game.submit(command_from(request.command), actor="referee")
        else:
            hosted.game.submit(command_from(request.command), seat=holder)

    return await call.change(request, submit, "seat", "referee")


def _require_current(hosted: Hosted, decision_id: int) -> None:
    if decision_id != hosted.game.decision_id and not hosted.game.result:
        raise Refusal(
            "stale-decision", f"Decision {decision_id} is not the pending one. Get it again."
        )


async def undo(call: Call, request: rpc.UndoRequest) -> games_pb2.Change:
    def act(hosted: Hosted, holder: str) -> None:
        consent.undo(hosted, holder, request.version)

    return await call.change(request, act, "seat", "referee")


async def redo(call: Call, request: rpc.RedoRequest) -> games_pb2.Change:
    return await call.change(request, consent.redo, "seat", "referee")


async def concede(call: Call, request: rpc.ConcedeRequest) -> games_pb2.Change:
    return await call.change(
        request, lambda hosted, seat: hosted.game.concede(seat), "seat", ends_game=True
    )


async def agree_draw(call: Call, request: rpc.AgreeDrawRequest) -> games_pb2.Change:
    return await call.change(request, consent.agree_draw, "seat")


async def decline_proposals(call: Call, request: rpc.DeclineProposalsRequest) -> games_pb2.Change:
    return await call.change(request, consent.decline, "seat")


async def set_standing_orders(
    call: Call, request: rpc.SetStandingOrdersRequest
) -> games_pb2.Change:
    def act(hosted: Hosted, seat: str) -> None:
        if hosted.game.result:
            raise Refusal("game-over", "The game is over.")
        if len(request.orders) > _MOST_ORDERS:
            raise Refusal("too-large", f"A seat has at most {_MOST_ORDERS} standing orders.")
        orders = msgspec.json.decode(
            msgspec.json.encode([_order(hosted, seat, o) for o in request.orders])
        )
        hosted.game.remark("setting", "orders", {"orders": orders}, seat=seat, private=True)

    return await call.change(request, act, "seat")


async def get_standing_orders(
    call: Call, request: rpc.GetStandingOrdersRequest
) -> rpc.GetStandingOrdersResponse:
    access, response = await call.access(request.game_id), rpc.GetStandingOrdersResponse()
    async with call.host.open(access) as hosted:
        for order in orders_in(hosted.orders.get(access.holder)):
            number = next(number for number, word in _RESPONSES.items() if word == order.response)
            mirror(order, response.orders.add(response=number), skip="response")
    return response


def _order(hosted: Hosted, seat: str, message: StandingOrder) -> Order:
    if message.response not in _RESPONSES:
        raise Refusal("missing-argument", "An order needs a response: react, decline or ask.")
    if message.within < 0:
        raise Refusal("out-of-bounds", "An order's range cannot be negative.")
    side = hosted.info.seats[seat]
    view = hosted.game.view(side)
    own = [e.id for e in (*view.units.values(), *view.pieces.values()) if e.side == side]
    verbs = list(hosted.game.ruleset.vocabulary.verbs)
    for names, valid in (
        (message.pieces, own),
        (message.target_roles, get_args(PieceRole)),
        (message.verbs, verbs),
    ):
        for name in names:
            if name not in valid:
                raise Refusal(
                    "not-offered", f"An order cannot name {name[:100]!r}. {suggestion(name, valid)}"
                )
    fields = {
        "response": _RESPONSES[message.response],
        "kinds": [text(kind, "kind") for kind in dict.fromkeys(message.kinds)][:_MOST_ORDERS],
        "pieces": list(dict.fromkeys(message.pieces)),
        "target_roles": list(dict.fromkeys(message.target_roles)),
        "within": thousandths(message.within),
        "verbs": list(dict.fromkeys(message.verbs)),
    }
    return msgspec.convert(fields, Order)
