"""Fire from Overwatch."""

from enfilade_engine.kernel import Piece, Procedure, Trigger, is_declining, offer_reaction
from enfilade_engine.rulesets.sol_prime import terms as t
from enfilade_engine.rulesets.sol_prime.firing import Gunnery
from enfilade_engine.rulesets.sol_prime.scenario import Battle
from enfilade_engine.rulesets.sol_prime.stands import by_commander, outer_shell

_KIND = "overwatch"


def watchers(table: Battle, side: str) -> list[Piece]:
    """The stands on Overwatch, unless their side has declined to be asked."""
    watching = [stand for stand in table.friends(side) if stand[t.OVERWATCH]]
    return [] if not watching or is_declining(table, side, _KIND) else watching


def draw_fire(table: Battle, stand: Piece, deed: str) -> Procedure[None]:
    """SP-15: the enemy may fire, at any target, when a stand has just moved or fired."""
    if stand.on_table:
        trigger = Trigger(deed, stand.id, f"{stand.name}: {deed.replace('-', ' ')}.")
        yield from offer_overwatch(
            table, table.opponent(stand.side).id, trigger, outer_shell(table, stand).id
        )


def offer_overwatch(
    table: Battle, side: str, trigger: Trigger, likely_target: str = ""
) -> Procedure[None]:
    for commander, group in by_commander(table, watchers(table, side)):
        while True:
            ready = [stand for stand in group if stand.on_table and stand[t.OVERWATCH]]
            gunnery = Gunnery(table, ready, likely_target=likely_target)
            if not gunnery.is_possible():
                break
            prompt = "Fire from Overwatch?"
            answer = yield from offer_reaction(
                table, commander, _KIND, prompt, [gunnery.option()], rule="SP-15", trigger=trigger
            )
            if not answer:
                break
            firer = table.pieces[answer.one("piece")]
            with table.action(_KIND, firer, "SP-15"):
                yield from gunnery.resolve(answer)
