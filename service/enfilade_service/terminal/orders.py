"""Standing orders as a player types them."""

import re
from collections.abc import Callable

from enfilade.v1.decisions_pb2 import StandingOrder
from enfilade_service.client import RemoteGame
from enfilade_service.terminal.console import Console, whole_number
from enfilade_service.terminal.scene import Scene

_RESPONSES = {
    "react": StandingOrder.RESPONSE_REACT,
    "decline": StandingOrder.RESPONSE_DECLINE,
    "ask": StandingOrder.RESPONSE_ASK,
}
_USAGE = (
    "Each piece follows the first order that fits it. If none does, you are asked.",
    "  orders react|decline|ask [with A,B] [against vehicle] [within 12] [on KIND] [using VERB]",
    "  orders drop NUMBER",
    "  orders clear",
)


def change_orders(console: Console, game: RemoteGame, scene: Scene, text: str) -> None:
    orders = list(game.standing_orders())
    match text.split():
        case []:
            console.say(*_USAGE)
        case ["clear"]:
            orders.clear()
        case ["drop", number] if orders:
            del orders[whole_number(number, 1, len(orders)) - 1]
        case _:
            order = _read(text, scene)
            # An order with no conditions fits everything, so it stays last.
            kept = [old for old in orders if not _is_for_all(old)]
            orders = [*kept, order, *([] if _is_for_all(order) else filter(_is_for_all, orders))]
    if text:
        game.set_standing_orders(orders)
    console.say("Your standing orders:" if orders else "You have no standing orders.")
    console.numbered([_text(order, scene) for order in orders])


def _is_for_all(order: StandingOrder) -> bool:
    return order == StandingOrder(response=order.response)


def _read(text: str, scene: Scene) -> StandingOrder:
    response, *clauses = re.split(r"\s+(with|against|within|on|using)\s+", text)
    if response not in _RESPONSES:
        raise ValueError(f"An order reads: {_USAGE[1].strip()}")
    order = StandingOrder(response=_RESPONSES[response])
    lists = {
        "with": order.pieces,
        "against": order.target_roles,
        "on": order.kinds,
        "using": order.verbs,
    }
    for word, value in zip(clauses[::2], clauses[1::2], strict=True):
        if word != "within":
            read: Callable[[str], str] = scene.find if word == "with" else str
            lists[word].extend(read(item.strip()) for item in value.split(","))
        elif re.fullmatch(r"\d{1,6}(\.\d+)?", value):
            order.within = float(value)
        else:
            raise ValueError(f"{value!r} is not a distance.")
    return order


def _text(order: StandingOrder, scene: Scene) -> str:
    response = next(word for word, number in _RESPONSES.items() if number == order.response)
    clauses = {
        "with": ", ".join(map(scene.name_of, order.pieces)),
        "against": ", ".join(order.target_roles),
        "within": f"{order.within:g} {scene.state.length_unit}" * bool(order.within),
        "on": ", ".join(order.kinds),
        "using": ", ".join(order.verbs),
    }
    return " ".join([response, *(f"{word} {value}" for word, value in clauses.items() if value)])
