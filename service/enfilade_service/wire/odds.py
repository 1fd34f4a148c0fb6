"""Odds as a message."""

from dataclasses import asdict

from enfilade.v1 import odds_pb2 as pb
from enfilade_engine.odds import Chance, Odds


def odds_message(odds: Odds) -> pb.Odds:
    return pb.Odds(
        exact=odds.exact,
        samples=odds.samples,
        outcomes=[
            pb.Outcome(
                chance=_chance(outcome.chance),
                description=outcome.description,
                effects=[pb.Effect(**asdict(effect)) for effect in outcome.effects],
                stops_at=outcome.stops_at,
            )
            for outcome in odds.outcomes
        ],
        expected_losses={unit: float(mean) for unit, mean in odds.expected_losses.items()},
        rolls=[
            pb.RollOdds(
                rule=roll.rule,
                purpose=roll.purpose,
                subject=roll.subject,
                results=[
                    pb.RollResult(result=result, chance=_chance(chance))
                    for result, chance in roll.results.items()
                ],
            )
            for roll in odds.rolls
        ],
        assumptions=odds.assumptions,
    )


def _chance(chance: Chance) -> pb.Chance:
    low, high = chance.interval
    fraction = "" if chance.samples else str(chance.value)
    return pb.Chance(probability=float(chance), fraction=fraction, low=low, high=high)
