"""A hit nearly always kills: keep together on Overwatch, and strike at short range."""

from enfilade_engine.bots.tactical.attacks import plan_attack
from enfilade_engine.bots.tactical.doctrine import Doctrine
from enfilade_engine.bots.tactical.doctrines.sol_prime.gunnery import Gunnery
from enfilade_engine.bots.tactical.doctrines.sol_prime.survey import WORTH_FIRING, StandSurvey
from enfilade_engine.bots.tactical.ground import Survey
from enfilade_engine.bots.tactical.moves import plan_move
from enfilade_engine.bots.tactical.plans import Group, Plan
from enfilade_engine.kernel import Area, Option, Path, Piece, Route, events
from enfilade_engine.kernel.lazy import lazy
from enfilade_engine.rulesets.sol_prime import going, stands
from enfilade_engine.rulesets.sol_prime import terms as t
from enfilade_engine.rulesets.sol_prime.scenario import SolPrimeScenario

_WORTH_REACTING = 0.4
"""The chance of a kill for which a stand gives up its Overwatch."""
_SURE_SHOT = 0.75
"""The same, against an enemy who is still coming nearer."""
_LAST_STEP = 700
_MIGHT = 0.09
"""The stands that one of average points would kill in a cycle."""
_RASHNESS = 0.3
"""An assault's trial does not count the Overwatch fire on the way."""


class SolPrime(Doctrine[SolPrimeScenario]):
    fights_by_unit = False
    caution = 0.8
    ignored = (t.TURN,)
    assault_runs = 12
    good_shot = 0
    runs = 20
    patient = True
    inertia = 0.03
    setbacks = {t.SUPPRESSED.name: 0.25, t.IMMOBILISED.name: 0.3, t.SHAKEN.name: 0.2}

    @lazy
    def gunnery(self) -> Gunnery:
        return Gunnery(self.table)

    @lazy
    def lead(self) -> int:
        """How many more stands the enemy has lost."""
        lost = (piece.side for piece in self.table.pieces.values() if piece.removed)
        return sum(-1 if side == self.side else 1 for side in lost)

    def worth(self, piece: Piece) -> float:
        """Every stand scores alike, but a dear one would also kill more in the cycles to come."""
        state, points = self.table.state, stands.profile(self.table, piece).points
        might = min(2, points / self._usual_points)
        return 1 + _MIGHT * might * might * min(4, state.turn_limit - state.turn)

    @lazy
    def _usual_points(self) -> float:
        points = [stands.profile(self.table, piece).points for piece in self.table.pieces.values()]
        return max(1, sum(points) / len(points))

    def prize(self, objective: Area) -> float:
        """A whole army scores one point."""
        army = sum(piece.side == self.side for piece in self.table.pieces.values())
        return super().prize(objective) * army

    def harm(self, firer: Piece, target: Piece, apart: int, cover: int) -> float:
        return self.gunnery.harm(firer, target, apart, cover)

    def pace(self, piece: Piece) -> int:
        return stands.allowance(self.table, piece) // 4

    def acts_again(self, stand: Piece) -> bool:
        state = self.table.state
        return state.turn < state.turn_limit or not self.table.units[stand.unit][t.ACTIVATED]

    @lazy
    def _surveys(self) -> dict[str, StandSurvey]:
        return {}

    def survey(self, movers: Group, route: Route) -> Survey:
        survey = self._surveys[movers[0].id] = StandSurvey(self, movers, route)
        return survey

    def plan(self, option: Option) -> Plan | None:
        match option.verb:
            case t.FIRE if self.decision.kind == "orders":
                plans = (self._fire(option, stand) for stand in self.actors(t.FIRE))
            case t.FIRE if self.decision.kind in ("overwatch", "activate"):
                plans = (self._react(option, stand) for stand in self.actors(t.FIRE))
            case t.MOVE:
                plans = (self._move(stand) for stand in self.actors(t.MOVE))
            case t.ASSAULT:
                plans = (self._assault(option, stand) for stand in self.actors(t.ASSAULT))
            case t.TAKE_OVERWATCH:
                return self.usual(option, 0.002)
            case t.DEFEND | t.FLY_IN:
                return self.usual(option, 1)
            case _:
                return super().plan(option)
        return next(filter(None, plans), None)

    @lazy
    def _moves(self) -> dict[str, Plan | None]:
        return {}

    def _move(self, stand: Piece) -> Plan | None:
        if stand.id not in self._moves and (option := self.option(t.MOVE)):
            self._moves[stand.id] = plan_move(self, option, {"piece": stand.id})
        return self._moves.get(stand.id)

    def _assault(self, option: Option, stand: Piece) -> Plan | None:
        """A vehicle does better to drive up and shoot."""
        plan = plan_attack(self, option, {"piece": stand.id}) if stand.role == "infantry" else None
        return Plan(plan.gain - _RASHNESS, plan.command) if plan else None

    def _fire(self, option: Option, stand: Piece) -> Plan | None:
        """Before its move or after it, whichever gives the better shot."""
        if move := self._move(stand):
            pace = self._surveys[stand.id].pace_to_fire_first(move.command.arguments["path"])
            return plan_attack(self, option, {"piece": stand.id, "then": pace}) if pace else None
        can_wait = stand[t.OVERWATCH] or stand in self.actors(t.TAKE_OVERWATCH)
        if can_wait and self._enemy_acts_again and self._best_shot(stand) < WORTH_FIRING:
            return None
        return plan_attack(self, option, {"piece": stand.id})

    def _react(self, option: Option, stand: Piece) -> Plan | None:
        trigger = self.decision.trigger
        if trigger and trigger.kind == "move":
            mover = self.table.pieces[trigger.actor]
            least = _SURE_SHOT if self._comes_on(mover) else _WORTH_REACTING - self._menace(mover)
        elif not trigger and not self.table.units[stand.unit][t.ACTIVATED]:
            least = WORTH_FIRING / 2  # It may fire again as soon as it is activated.
        else:
            least = _WORTH_REACTING * self._enemy_acts_again
        is_worth_it = self._best_shot(stand) >= least
        return plan_attack(self, option, {"piece": stand.id}) if is_worth_it else None

    def _best_shot(self, stand: Piece) -> float:
        shots = self.gunnery.shots(stand, self.table.enemies(self.side), stand[t.PACE])
        return max(shots.values(), default=0)

    def _comes_on(self, mover: Piece) -> bool:
        """Whether it has some of its move left, and so will soon be a better target."""
        left = stands.allowance(self.table, mover) - mover[t.SPENT]
        path: Path = ()
        for event in self.situation.seen_events():
            if (
                isinstance(event, events.ActionBegun)
                and event.actor == mover.id
                and not event.interrupts
            ):
                break
            if isinstance(event, events.PieceMoved) and event.piece == mover.id:
                path = (*event.path, *path[1:])
        if len(path) < 2 or not mover.on_table:
            return False
        return going.ground_for(self.table, mover, left).affords(path, left - _LAST_STEP)

    def _menace(self, mover: Piece) -> float:
        """The chance that it would kill somebody, if it stopped here and fired."""
        if not mover.on_table or mover[t.WEAPONS_FIRED]:
            return 0
        friends = self.table.friends(self.side)
        return max(self.gunnery.shot(mover, friend, "full") for friend in friends)

    @lazy
    def _enemy_acts_again(self) -> bool:
        return any(map(self.acts_again, self.table.enemies(self.side)))
