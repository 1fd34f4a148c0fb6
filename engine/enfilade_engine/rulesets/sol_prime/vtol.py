"""VTOL craft: popping up, settling, landing and taking off."""

from enfilade_engine.kernel import Answer, Option, Piece, Procedure, Verb
from enfilade_engine.rulesets.sol_prime import terms as t
from enfilade_engine.rulesets.sol_prime.activation import Activation
from enfilade_engine.rulesets.sol_prime.overwatch import draw_fire
from enfilade_engine.rulesets.sol_prime.stands import HOVERING, LANDED, POPPED_UP, is_vtol
from enfilade_engine.rulesets.sol_prime.transport import may_be_set_down

CHANGES_OF_HEIGHT = {
    t.POP_UP: ((LANDED, HOVERING), POPPED_UP),
    t.SETTLE: ((POPPED_UP,), HOVERING),
    t.LAND: ((HOVERING,), LANDED),
    t.TAKE_OFF: ((LANDED,), HOVERING),
}


def height_option(activation: Activation, verb: Verb) -> Option | None:
    """SP-96, SP-97."""
    table = activation.table

    def able(stand: Piece) -> bool:
        return (
            is_vtol(table, stand)
            and stand.elevation in CHANGES_OF_HEIGHT[verb][0]
            and activation.movement_left(stand, even_if_halted=True) >= _cost(activation, verb)
            and activation[stand].fastest != "stationary"
            and not activation.suffers(stand, "no-move")
            and (verb is not t.LAND or may_be_set_down(table, stand, stand.at))
        )

    return activation.option(verb, "SP-96" if _cost(activation, verb) else "SP-95", able)


def change_height(activation: Activation, answer: Answer) -> Procedure[None]:
    table, stand = activation.table, activation.named(answer)
    table.move(stand, (stand.at,), elevation=CHANGES_OF_HEIGHT[answer.verb][1])
    activation.spend(stand, _cost(activation, answer.verb))
    yield from draw_fire(table, stand, answer.verb.name)


def _cost(activation: Activation, verb: Verb) -> int:
    return activation.table.scenario.charts.air.pop_up if verb in (t.POP_UP, t.SETTLE) else 0
