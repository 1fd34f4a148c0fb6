"""Declaring direct fire: first fire, snap-fire, pop-up attacks and the AA guns that answer them."""

from collections.abc import Iterator, Sequence

from enfilade_engine.kernel import (
    Answer,
    Command,
    Entity,
    OneOf,
    Option,
    Piece,
    Procedure,
    Refusal,
    Slot,
    Trigger,
    Verb,
    ask_or_done,
    is_declining,
    offer_reaction,
)
from enfilade_engine.kernel.lazy import lazy
from enfilade_engine.rulesets.railgun import terms as t
from enfilade_engine.rulesets.railgun.quality import LATER_CHECKS
from enfilade_engine.rulesets.railgun.scenario import Battle
from enfilade_engine.rulesets.railgun.shots import (
    Shot,
    can_harm,
    estimate,
    merit,
    open_fire,
    resolve,
)
from enfilade_engine.rulesets.railgun.sight import height_to_see
from enfilade_engine.rulesets.railgun.stands import commanders, in_secret
from enfilade_engine.rulesets.railgun.targeting import Gunner, Timing, gunner_of

_BARRED = {
    t.FIRE: Refusal(
        "no-target",
        "No stand that can still fire has a spotted target in sight and range.",
        "RG-53",
    ),
    t.POP_UP: Refusal("no-target", "No grav at nap of the earth has a shot and a target.", "RG-77"),
}


class Fire:
    """The shots that some stands could take at one instant.

    With a `quarry`, only the stands that could attack it take part.
    """

    def __init__(
        self, table: Battle, stands: Sequence[Piece], timing: Timing, quarry: Piece | None = None
    ) -> None:
        self.table, self._timing, self._quarry = table, timing, quarry
        self._gunners = {s.id: gunner for s in stands if (gunner := gunner_of(table, s, timing))}
        self._firers: dict[Verb, list[Piece]] = {}
        self._choices: dict[tuple[Verb, str], dict[str, list[str]]] = {}

    def threatens(self, target: Piece) -> bool:
        return any(
            gunner.can_fire_at([target], pop_up=gunner.can_pop_up)
            for gunner in self._gunners.values()
        )

    def has_target(self, target: Piece) -> bool:
        return any(
            target.id in self._choices_of(gunner, t.FIRE) for gunner in self._gunners.values()
        )

    def options(self) -> list[Option]:
        ready = self._gunners.values()
        ways = (t.FIRE, "RG-53", ready), (t.POP_UP, "RG-77", [g for g in ready if g.can_pop_up])
        return [
            Option(
                verb,
                self._slots,
                rule=rule,
                estimate=lambda answer: estimate(self.table, self._shot(self.table, answer)),
                trial=self.carry_out,
                assumes=LATER_CHECKS,
            )
            for verb, rule, gunners in ways
            if any(self._has_shot(gunner, verb) for gunner in gunners)
        ]

    def first_shot(self) -> Command:
        firer = next(g.stand for g in self._gunners.values() if self._has_shot(g, t.FIRE))
        return Command(t.FIRE.name, {"piece": firer.id})

    def carry_out(self, table: Battle, answer: Answer) -> Procedure[None]:
        shot = self._shot(table, answer)
        open_fire(table, shot.firer)
        if answer.verb is t.POP_UP:
            with table.action("pop-up", shot.firer, "RG-77"):
                yield from _pop_up(table, shot)
        else:
            with table.action(self._timing, shot.firer, "RG-49"):
                resolve(table, shot)

    def _shot(self, table: Battle, answer: Answer) -> Shot:
        firer, target = table.pieces[answer.one("piece")], table.pieces[answer.one("target")]
        return Shot(firer, answer.one("weapon"), target, self._timing)

    @lazy
    def _enemies(self) -> list[Piece]:
        if self._quarry and self._timing == "anti-air":
            return [self._quarry]
        side = next(iter(self._gunners.values())).stand.side
        return [enemy for enemy in self.table.enemies(side) if enemy[t.SPOTTED]]

    def _has_shot(self, gunner: Gunner, verb: Verb) -> bool:
        if verb is t.POP_UP and not gunner.can_pop_up:
            return False
        if self._timing == "close-combat":
            return bool(self._choices_of(gunner, verb))
        targets = [self._quarry] if self._quarry else self._enemies
        return gunner.can_fire_at(targets, pop_up=verb is t.POP_UP)

    def _choices_of(self, gunner: Gunner, verb: Verb) -> dict[str, list[str]]:
        key = verb, gunner.stand.id
        if key not in self._choices:
            choices = gunner.choices(self._enemies, pop_up=verb is t.POP_UP)
            if self._timing == "close-combat":
                choices = self._without_hopeless_shots(gunner.stand, choices)
            self._choices[key] = choices
        return self._choices[key]

    def _without_hopeless_shots(
        self, firer: Piece, choices: dict[str, list[str]]
    ) -> dict[str, list[str]]:
        """They would keep a close combat going for ever."""
        table = self.table
        useful = {
            target: [
                w
                for w in weapons
                if can_harm(table, Shot(firer, w, table.pieces[target], self._timing))
            ]
            for target, weapons in choices.items()
        }
        return {target: weapons for target, weapons in useful.items() if weapons}

    def _slots(self, answer: Answer) -> Iterator[Slot]:
        table, verb = self.table, answer.verb
        if verb not in self._firers:
            self._firers[verb] = [
                g.stand for g in self._gunners.values() if self._has_shot(g, verb)
            ]
        yield OneOf("piece", self._firers[verb])
        gunner = self._gunners[answer.one("piece")]
        choices = self._choices_of(gunner, verb)
        usual = (
            self._quarry.id if self._quarry and self._quarry.id in choices else next(iter(choices))
        )
        yield OneOf(
            "target", [table.pieces[target] for target in choices], rule="RG-50", default=usual
        )
        target, weapons = table.pieces[answer.one("target")], choices[answer.one("target")]
        best = weapons[0]
        if len(weapons) > 1 and table.scenario.options.measure_first:
            best = max(
                weapons, key=lambda w: merit(table, Shot(gunner.stand, w, target, self._timing))
            )
        yield OneOf("weapon", weapons, default=best)


def first_fire(table: Battle, owner: Entity, stands: list[Piece]) -> Procedure[bool]:
    """RG-05."""
    prompt = "Fire before the enemy moves."
    return (
        yield from _fire_at_will(
            table, owner, Fire(table, stands, "first-fire"), "first-fire", prompt, "RG-05"
        )
    )


def closing_fire(table: Battle, owner: Entity, stands: list[Piece]) -> Procedure[bool]:
    """RG-06: the last chance to snap-fire."""
    prompt = "The enemy has finished moving. Snap-fire with the stands that held their fire."
    return (
        yield from _fire_at_will(
            table, owner, Fire(table, stands, "snap-fire"), "closing-fire", prompt, "RG-06"
        )
    )


def _fire_at_will(
    table: Battle, owner: Entity, fire: Fire, kind: str, prompt: str, rule: str
) -> Procedure[bool]:
    answer = yield from ask_or_done(
        table,
        owner,
        kind,
        prompt,
        fire.options(),
        rule=rule,
        barred=_BARRED,
        secret=in_secret(table),
    )
    if answer:
        yield from fire.carry_out(table, answer)
    return answer is not None


def snap_fire(table: Battle, mover: Piece) -> Procedure[bool]:
    """RG-06. True if anything was fired."""
    trigger = Trigger("move", mover.id, f"{mover.name} is moving.")
    return (
        yield from _react(
            table, mover, "snap-fire", f"Snap-fire at {mover.name}?", "RG-06", trigger
        )
    )


def _react(
    table: Battle, quarry: Piece, timing: Timing, prompt: str, rule: str, trigger: Trigger
) -> Procedure[bool]:
    side, fired = table.opponent(quarry.side).id, False
    for owner, stands in commanders(table, side):
        while quarry[t.SPOTTED] and not quarry.removed and not is_declining(table, side, timing):
            fire = Fire(table, stands, timing, quarry)
            answer = yield from offer_reaction(
                table,
                owner,
                timing,
                prompt,
                fire.options(),
                rule=rule,
                trigger=trigger,
                secret=in_secret(table),
            )
            if not answer:
                break
            fired = True
            yield from fire.carry_out(table, answer)
    return fired


def _pop_up(table: Battle, shot: Shot) -> Procedure[None]:
    """RG-77, RG-78."""
    grav, lurking = shot.firer, shot.firer.elevation
    table.move(grav, (grav.at,), elevation=height_to_see(table, grav, shot.target))
    trigger = Trigger("pop-up", grav.id, f"{grav.name} rises to attack.")
    yield from _react(table, grav, "anti-air", f"Fire AA guns at {grav.name}?", "RG-78", trigger)
    if not grav.removed:
        resolve(table, shot)
        table.move(grav, (grav.at,), elevation=lurking)
