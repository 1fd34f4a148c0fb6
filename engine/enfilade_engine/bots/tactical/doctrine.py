"""What the tactical bot believes about a game, as far as options and odds do not tell it.

These are rules of thumb, for judging ground quickly. The defaults suit any ruleset tolerably.
Every value is in the same coin as `worth`. Totals use `fsum`, which no platform rounds otherwise.
"""

from collections.abc import Iterator, Mapping
from math import fsum, inf
from typing import ClassVar, Generic, TypeVar

from enfilade_engine.bots.situation import Situation
from enfilade_engine.bots.tactical.attacks import plan_attack
from enfilade_engine.bots.tactical.ground import Survey
from enfilade_engine.bots.tactical.moves import plan_move
from enfilade_engine.bots.tactical.plans import Group, Plan
from enfilade_engine.bots.tactical.transports import plan_transport
from enfilade_engine.kernel import (
    ONE,
    WORTH,
    Answer,
    Area,
    Command,
    Entity,
    OneOf,
    Option,
    Piece,
    Route,
    Scenario,
    SomeOf,
    Table,
    Verb,
    touches,
)
from enfilade_engine.odds.filling import completions, usual_arguments

S = TypeVar("S", bound=Scenario)

_COVER = {"vegetation": 1, "rough": 1, "wall": 2, "building": 2}
_SCREENS = ("building", "hill", "impassable", "smoke", "vegetation")


class Doctrine(Generic[S]):
    fights_by_unit: ClassVar[bool] = True
    """Whether a unit's pieces are shot at as one."""
    moves_per_turn: ClassVar[float] = 1
    """What a piece can count on."""
    aggression: ClassVar[float] = 1
    """How many turns of the harm that it could do from a place it counts."""
    caution: ClassVar[float] = 0.7
    """The same for the harm that it would take."""
    unseen: ClassVar[tuple[float, float]] = (0.15, 0.15)
    """How much the harm to and from an enemy counts who is out of sight, but may not stay so."""
    bails_at: ClassVar[float] = 0.25
    """The risk to a carrier at which its passengers get out."""
    ambush: ClassVar[float] = 0
    """The turns of fire that it costs to walk into an enemy's sight."""
    stands_fast: ClassVar[bool] = False
    """Whether a piece that should stay is moved no distance, so as not to be asked again."""
    inertia: ClassVar[float] = 0.002
    """The share of its worth that a group must gain for a move to be worth making."""
    good_shot: ClassVar[float] = inf
    """The gain from an attack that it takes without weighing anything else."""
    patient: ClassVar[bool] = False
    """Whether it judges even a shot that has no alternative but to pass."""
    most_targets: ClassVar[int] = 4
    runs: ClassVar[int] = 10
    """Trials of an attack."""
    assault_runs: ClassVar[int] = 4
    """Trials of an assault, which are slow if they have paths to find."""
    ignored: ClassVar[tuple[Verb, ...]] = ()
    """Verbs that it never uses unless it must."""
    setbacks: ClassVar[Mapping[str, float]] = {}
    """The share of a piece's worth that each marker, or each step of a counter, costs it."""

    def __init__(self, situation: Situation) -> None:
        self.situation, self.decision, self.side = (
            situation,
            situation.decision,
            situation.decision.side,
        )
        self.table: Table[S] = situation.table
        self._kinds = situation.ruleset.vocabulary.terrain
        self.options = [
            option
            for option in self.decision.options
            if option.verb.role != "pass" and option.verb not in self.ignored
        ]
        self._plans: dict[str, Plan | None] = {}

    def worth(self, piece: Piece) -> float:
        return self.table.scenario.profiles[piece.profile].points / ONE or 1

    def setback(self, entity: Entity) -> float:
        """The share of its worth that a piece's or a unit's condition costs it."""
        values = ((entity.traits.get(name, 0), cost) for name, cost in self.setbacks.items())
        return fsum(cost * (n if isinstance(n, int) else bool(n)) for n, cost in values)

    def is_active(self, piece: Piece) -> bool:
        """Whether a piece on the table is to be reckoned with."""
        return piece.role != "marker" or piece.side != self.side

    def prize(self, objective: Area) -> float:
        """What holding it at the end is worth."""
        return objective[WORTH] / ONE

    def harm(self, firer: Piece, target: Piece, apart: int, cover: int) -> float:
        """The share of the target that a turn's fire would destroy, were it in sight."""
        reach = max(self.table.state.width, self.table.state.depth) / 2
        return max(0, 1 - apart / reach) * 0.4 / (1 + cover)

    def volley(self, firers: Group, target: Piece, apart: int, cover: int) -> float:
        """How many pieces like the target the group would destroy."""
        return fsum(self.harm(firer, target, apart, cover) for firer in firers)

    def sees(self, a: Piece, b: Piece) -> bool:
        return not any(
            self._kinds[area.kind].role in _SCREENS
            and not (area.outline.contains(a.at) or area.outline.contains(b.at))
            for area, _, _ in self.table.terrain.along(a.at, b.at)
        )

    def cover(self, group: Group, firer: Piece) -> int:
        piece = group[0]
        return max(
            (
                self.cover_in(area)
                for area in self.table.terrain.near(piece.at, 2 * piece.base.radius)
                if area.outline.contains(piece.at)
                or (
                    self.is_wall(area)
                    and touches(piece, area.outline)
                    and area.outline.spans(firer.at, piece.at)
                )
            ),
            default=0,
        )

    def cover_in(self, area: Area) -> int:
        return _COVER.get(self._kinds[area.kind].role, 0)

    def is_wall(self, area: Area) -> bool:
        return self._kinds[area.kind].role == "wall"

    def zeal(self) -> float:
        """The share of its worth that a group would give to be a move nearer to a route's hints."""
        return 0.05

    def pace(self, piece: Piece) -> int:
        """How much nearer an enemy piece is likely to be by the time that shots are traded."""
        return 0

    def survey(self, movers: Group, route: Route) -> Survey:
        return Survey(self, movers, route)

    def advice(self) -> Iterator[Command]:
        """Commands that need no weighing. The first that is legal is given."""
        return iter(())

    def option(self, verb: Verb) -> Option | None:
        return next((option for option in self.options if option.verb is verb), None)

    def choices(self, verb: Verb) -> list[str]:
        """Those of the first slot of a verb's option, if it is on offer."""
        option = self.option(verb)
        first = next(iter(option.slots_for(Answer(verb))), None) if option else None
        return first.values if isinstance(first, OneOf | SomeOf) else []

    def actors(self, verb: Verb) -> list[Piece]:
        """The pieces among those choices."""
        return [self.table.pieces[key] for key in self.choices(verb) if key in self.table.pieces]

    def plan_for(self, verb: Verb) -> Plan | None:
        if verb.name not in self._plans:
            option = self.option(verb)
            self._plans[verb.name] = self.plan(option) if option else None
        return self._plans[verb.name]

    def plan(self, option: Option) -> Plan | None:
        """The best legal use of an option, by the method that suits its role."""
        match option.verb.role:
            case "attack" | "assault" | "support" | "recover":
                return plan_attack(self, option)
            case "move" | "withdraw":
                return plan_move(self, option)
            case "transport":
                return plan_transport(self, option)
        return None

    def usual(self, option: Option, gain: float) -> Plan | None:
        """The option with its defaults, or its first legal arguments."""
        answer = next(completions(option, lambda slot, answer: usual_arguments(slot)), None)
        return Plan(gain, answer.command) if answer else None
