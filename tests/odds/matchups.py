from enfilade_engine.odds import Force, Matchup, matchup_odds


def force(text, **keys):
    profile, _, count = text.partition(":")
    return Force(profile, int(count or 1), keys=keys)


def exact_odds(ruleset, attacker, target, apart, **terms):
    attacker, target = (force(f) if isinstance(f, str) else f for f in (attacker, target))
    odds = matchup_odds(Matchup(ruleset, attacker, target, round(apart * 1000), **terms))
    assert odds.exact
    assert odds.chance(lambda outcome: True).value == 1
    return odds


def losing(odds, count, unit="target"):
    return odds.chance(lambda outcome: outcome.lost(unit) == count).value


def gaining(odds, marker, unit="target"):
    return odds.chance(lambda outcome: outcome.gained(unit, marker)).value
