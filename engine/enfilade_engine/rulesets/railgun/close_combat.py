"""Close combat: rounds of fire between stands within an inch, the side that is not moving first."""

from enfilade_engine.kernel import DONE, Entity, Facing, OneOf, Option, Piece, Procedure, ask
from enfilade_engine.rulesets.railgun import terms as t
from enfilade_engine.rulesets.railgun.firing import Fire
from enfilade_engine.rulesets.railgun.going import allowance, movement_left
from enfilade_engine.rulesets.railgun.pivots import pivot
from enfilade_engine.rulesets.railgun.scenario import Battle
from enfilade_engine.rulesets.railgun.spotting import spot
from enfilade_engine.rulesets.railgun.stands import (
    all_enemies,
    at_close_quarters,
    body_of,
    in_secret,
    is_infantry,
    moving_side,
    profile,
)
from enfilade_engine.rulesets.railgun.transport import disembark, disembark_options


def begin_round(table: Battle) -> bool:
    """RG-70. False if no two enemies that could harm each other are close enough."""
    table.clear(table.pieces.values(), t.FIRED_THIS_ROUND, t.PIVOTED)
    enemies, fighting = all_enemies(table, moving_side(table)), []
    for stand in table.friends(moving_side(table)):
        for enemy in at_close_quarters(table, stand, enemies):
            spot(table, stand)
            spot(table, enemy)
            if _could_harm(table, stand, enemy) or _could_harm(table, enemy, stand):
                fighting += [stand.id, enemy.id]
    for stand in table.on_table():
        table.set(stand, t.IN_CLOSE_COMBAT, stand.id in fighting)
    if fighting:
        table.add(table.state, t.ROUND)
    return bool(fighting)


def _could_harm(table: Battle, stand: Piece, enemy: Piece) -> bool:
    return Fire(table, [stand, *table.passengers(stand)], "close-combat").has_target(enemy)


def fight(table: Battle, owner: Entity, stands: list[Piece]) -> Procedure[bool]:
    """RG-31, RG-70, RG-72."""
    engaged = [stand for stand in stands if body_of(table, stand)[t.IN_CLOSE_COMBAT]]
    fire = Fire(table, engaged, "close-combat")
    shots = fire.options()
    fighters = [stand for stand in engaged if stand[t.IN_CLOSE_COMBAT]]
    options = [
        *shots,
        *(_manoeuvres(table, fighters) if table.state[t.ROUND] > 1 else ()),
        Option(DONE),
    ]
    prompt = f"Fight round {table.state[t.ROUND]} of close combat."
    answer = yield from ask(
        table,
        owner,
        "close-combat",
        prompt,
        options,
        rule="RG-70",
        default=fire.first_shot if shots else None,
        secret=in_secret(table),
    )
    if answer.verb is t.FIRE:
        yield from fire.carry_out(table, answer)
    elif answer.verb is t.PIVOT:
        pivot(table, answer, "RG-72")
    elif answer.verb is t.DISEMBARK:
        with table.action("disembark", table.pieces[answer.one("carrier")], "RG-31"):
            disembark(table, answer, in_close_combat=True)
        for stand in (table.pieces[key] for key in answer.some("pieces")):
            table.set(stand, t.IN_CLOSE_COMBAT, stand.on_table)
    return answer.verb is not DONE


def _manoeuvres(table: Battle, fighters: list[Piece]) -> list[Option]:
    turners = [
        s
        for s in fighters
        if not (s[t.PIVOTED] or s[t.FIRED_THIS_ROUND] or s[t.STUCK] or is_infantry(table, s))
        and allowance(table, s)
    ]
    carriers = [
        stand for stand in fighters if profile(table, stand).capacity and not stand.elevation
    ]
    options = disembark_options(table, carriers, t.DISEMBARK, "RG-31")
    if turners:
        options.append(Option(t.PIVOT, [OneOf("piece", turners), Facing("facing")], rule="RG-72"))
    return options


def end_round(table: Battle) -> bool:
    """RG-70. False if nobody fired, which breaks off the fighting."""
    for stand in table.friends(moving_side(table)):
        if stand[t.IN_CLOSE_COMBAT]:
            table.add(
                stand,
                t.SPENT,
                min(table.scenario.charts.close_combat_cost, movement_left(table, stand)),
            )
    return any(stand[t.FIRED_THIS_ROUND] for stand in table.pieces.values())


def end_close_combat(table: Battle) -> bool:
    """RG-73. True if any stand that was halted may now move on."""
    table.clear(table.state, t.ROUND)
    table.clear(table.pieces.values(), t.IN_CLOSE_COMBAT, t.FIRED_THIS_ROUND)
    movers = table.friends(moving_side(table))
    for stand in movers:
        table.set(
            stand,
            t.MOVING_ON,
            stand[t.HALTED] and not stand[t.PINNED] and movement_left(table, stand) > 0,
        )
        table.clear(stand, t.HALTED)
    return any(stand[t.MOVING_ON] for stand in movers)
