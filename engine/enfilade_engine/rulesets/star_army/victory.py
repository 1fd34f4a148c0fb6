"""When a battle or a mission is over, and who has won it (SA-179 to SA-182)."""

from enfilade_engine.kernel import ONE, Piece, Result, Side, leaders
from enfilade_engine.rulesets.star_army import terms as t
from enfilade_engine.rulesets.star_army.battle.figures import (
    OUT_OF_THE_FIGHT,
    fighters,
    is_present,
    is_prisoner,
    markers_of,
)
from enfilade_engine.rulesets.star_army.missions.aircraft import leaves_only_by_air
from enfilade_engine.rulesets.star_army.missions.bug_holes import bug_holes
from enfilade_engine.rulesets.star_army.missions.objectives import (
    leaders_gone_home,
    patrol_is_complete,
)
from enfilade_engine.rulesets.star_army.missions.sections import mission_sides
from enfilade_engine.rulesets.star_army.scenario import Battle

_CASUALTIES = ("killed", "cheated-death", "captured", "carried-off", "destroyed", "disabled")


def _combatants(table: Battle, side: str) -> list[Piece]:
    """Every figure, vehicle and structure that the side has fielded."""
    return [
        p
        for p in table.pieces.values()
        if p.side == side
        and p.role in ("infantry", "vehicle", "structure")
        and p.removed not in ("recalled", "vacated")
        and (p.removed or p.hidden or is_present(table, p))
    ]


def casualties_of(table: Battle, side: str) -> int:
    return sum(
        p.removed in _CASUALTIES or p[t.STATUS] == OUT_OF_THE_FIGHT or is_prisoner(table, p)
        for p in _combatants(table, side)
    )


def _has_fighters(table: Battle, side: str) -> bool:
    return bool(fighters(table, side)) or any(
        not p.removed and p[t.STATUS] != OUT_OF_THE_FIGHT and not is_prisoner(table, p)
        for p in _combatants(table, side)
    )


def _remains(table: Battle, side: str) -> bool:
    return bool(_has_fighters(table, side) or markers_of(table, side) or bug_holes(table, side))


def outcome(table: Battle) -> Result | None:
    player, enemy = mission_sides(table)
    out_of_time = table.state.turn >= table.state.turn_limit and not table.state[t.TURN_ORDER]
    if not table.state[t.MISSION]:
        left = [side.id for side in (player, enemy) if _remains(table, side.id)]
        if len(left) < 2:
            return Result(tuple(left), "field-held" if left else "field-abandoned", _scores(table))
        if not out_of_time:
            return None
        return Result(tuple(leaders(_scores(table))), "turn-limit", _scores(table))
    verdict = (
        ("stranded", False)
        if player[t.EVAC_DENIED]
        else _VERDICTS[table.state[t.MISSION]](table, player, enemy)
    )
    if not verdict and not _remains(table, player.id):
        verdict = "elimination", False
    if not verdict and out_of_time:
        verdict = "turn-limit", table.state[t.MISSION] == "defend"
    if not verdict:
        return None
    return Result((player.id if verdict[1] else enemy.id,), verdict[0], _scores(table))


def _scores(table: Battle) -> dict[str, int]:
    player, enemy = mission_sides(table)
    return {
        side.id: ONE * casualties_of(table, other.id)
        for side, other in ((player, enemy), (enemy, player))
    }


def _got_away(table: Battle, side: Side, cause: str) -> list[Piece]:
    cause = "evacuated" if leaves_only_by_air(table, side) else cause
    return [piece for piece in _combatants(table, side.id) if piece.removed == cause]


def _patrol(table: Battle, player: Side, enemy: Side) -> tuple[str, bool] | None:
    return (
        ("patrol-reported", True)
        if patrol_is_complete(table) and leaders_gone_home(table) > table.state[t.LEFT_EARLY]
        else None
    )


def _attack(table: Battle, player: Side, enemy: Side) -> tuple[str, bool] | None:
    if player[t.AIM] != "exit":
        return (
            None
            if _remains(table, enemy.id) or not _remains(table, player.id)
            else ("table-cleared", True)
        )
    through = 100 * len(
        _got_away(table, player, "exited")
    ) >= table.scenario.charts.missions.exit_percent * len(_combatants(table, player.id))
    return (
        ("broke-through", True)
        if through and casualties_of(table, enemy.id) > casualties_of(table, player.id)
        else None
    )


def _defend(table: Battle, player: Side, enemy: Side) -> tuple[str, bool] | None:
    if any(piece.removed == "exited" for piece in _combatants(table, enemy.id)):
        return "line-breached", False
    return (
        None if _remains(table, enemy.id) or not _remains(table, player.id) else ("line-held", True)
    )


_VERDICTS = {"patrol": _patrol, "attack": _attack, "defend": _defend}
