"""A game: an append-only log, and the procedures that are waiting on its next command.

The log is the game. Reading never appends to it, and a refused command changes nothing.
"""

from collections.abc import Iterable, Sequence
from functools import cached_property
from hashlib import blake2b
from itertools import takewhile
from typing import Any, Literal, TypedDict, Unpack

import msgspec

from enfilade_engine.kernel import events as e
from enfilade_engine.kernel.decisions import Command, Decision
from enfilade_engine.kernel.dice import Dice, KeyedDice, commitment_to, dice_key
from enfilade_engine.kernel.entities import Side
from enfilade_engine.kernel.fold import fold
from enfilade_engine.kernel.plans import Scenario
from enfilade_engine.kernel.records import (
    OUT_OF_TURN,
    Actor,
    Record,
    RecordKind,
    Setup,
    Timeline,
    line_to,
)
from enfilade_engine.kernel.refusals import Refusal
from enfilade_engine.kernel.ruleset import AnyRuleset
from enfilade_engine.kernel.running import Run, last_checkpoint, same_facts
from enfilade_engine.kernel.state import REFEREE, State
from enfilade_engine.kernel.table import Table


class Display(TypedDict, total=False):
    """The fields of a `Setup` that the rules never read."""

    title: str
    mode: Literal["sandbox", "match"]
    players: dict[str, str]
    bots: dict[str, str]
    labels: dict[str, str]


class Game:
    def __init__(
        self,
        ruleset: AnyRuleset,
        secret: bytes,
        records: Iterable[Record],
        *,
        dice: Dice | None = None,
    ) -> None:
        """Takes up an existing log. `Game.create` begins a new one."""
        self.ruleset, self.secret, self.records = ruleset, secret, list(records)
        self._dice = dice
        self._timelines: dict[str | None, Timeline] = {}
        self._run: Run | None = None
        self._resync: tuple[int, tuple[e.AnyEvent, ...]] | None = None
        self._newest_revision = max((record.revision for record in self.records), default=0)

    @classmethod
    def create(
        cls,
        ruleset: AnyRuleset,
        scenario: Scenario,
        secret: bytes,
        *,
        dice: Dice | None = None,
        **display: Unpack[Display],
    ) -> "Game":
        """A game that has rolled nothing and awaits `start`."""
        stored = msgspec.json.decode(msgspec.json.encode(scenario))
        setup = Setup(ruleset.name, commitment_to(secret), stored, **display)
        size, title = scenario.table, scenario.title
        events: list[e.AnyEvent] = [
            e.TableLaid(
                ruleset.name,
                title,
                size.width,
                size.depth,
                ruleset.length_unit,
                scenario.turn_limit,
            )
        ]
        for plan in scenario.sides:
            side = Side(
                id=plan.id, name=plan.name, side=plan.id, seats=plan.seat_ids, edge=plan.edge
            )
            events.append(e.SideFormed(side))
        game = cls(ruleset, secret, [], dice=dice)
        game.scenario = scenario
        game._append("create", "system", events=tuple(events), setup=setup)
        return game

    # Reading

    @property
    def version(self) -> int:
        return len(self.records)

    @property
    def setup(self) -> Setup:
        assert self.records[0].setup is not None
        return self.records[0].setup

    @cached_property
    def scenario(self) -> Scenario:
        scenario: Scenario = msgspec.convert(
            self.setup.scenario, self.ruleset.scenario_type, str_keys=True
        )
        return scenario

    @property
    def state(self) -> State:
        """The referee's view of the present. It is lent, like every view: copy it to keep it."""
        if self._run and not self._resync:
            return self._run.table.state
        return self.view(REFEREE)

    def view(self, viewer: str | None, version: int | None = None) -> State:
        """What a side, a `SPECTATOR` or the `REFEREE` knows, now or at a version."""
        if viewer not in self._timelines:
            self._timelines[viewer] = self._new_timeline(viewer)
        return self._timelines[viewer].at(self.version if version is None else version)

    @property
    def started(self) -> bool:
        return self.state.steps_begun > 0

    @property
    def result(self) -> e.Result | None:
        return self.state.result

    @property
    def decision(self) -> Decision | None:
        """None before the start and after the end."""
        if self._run and not self._resync:
            return self._run.decision
        return self._live().decision if self.started and not self.result else None

    @property
    def decision_id(self) -> int:
        """The version that last changed the position, so no id is ever used twice."""
        return next(r.version for r in reversed(self.records) if r.kind not in OUT_OF_TURN)

    @property
    def table(self) -> Table[Scenario]:
        """The live table, for tests that arrange a position."""
        return self._live().table

    def _stream_seed(self, seat: str) -> int:
        """Seeds a bot's own chance from the key, its seat and the position; it betrays no die."""
        message = f"{seat}/{self.state.decisions_asked}".encode()
        digest = blake2b(message, key=self._key, digest_size=16, person=b"enfilade-bot")
        return int.from_bytes(digest.digest(), "big")

    # Playing

    def join(self, seat: str, entropy: bytes, player: str = "") -> Record:
        """Adds a seat's share to the dice key."""
        if any(record.kind == "start" for record in self.records):
            raise Refusal("already-started", "The dice are fixed once the game has started.")
        details = {"player": player} if player else {}
        return self._append("join", "seat", seat=seat, entropy=entropy, details=details)

    def start(self) -> Record:
        if self.started or self.result:
            raise Refusal("already-started", "The game has already started.")
        run = self._run_from(self.state.copy())
        record = self._append("start", "system", events=run.advance())
        self._run = run
        return record

    def submit(self, command: Command, *, seat: str | None = None, actor: Actor = "seat") -> Record:
        """Answers the pending decision, for `seat` if one is named."""
        decision = self.pending()
        if seat is not None and seat != decision.seat:
            raise Refusal("not-your-turn", f"The game is waiting for {decision.seat}.")
        answer = decision.accept(command)
        run, resync = self._live(), self._resync
        # Should a procedure raise, the half-played run is gone and the log is as it was.
        self._forget_run()
        events = run.advance(answer)
        if resync:
            self._append("resync", "system", parent=resync[0], events=resync[1])
        record = self._append(
            "command", actor, seat=decision.seat, command=answer.command, events=events
        )
        self._run = run
        return record

    def pending(self) -> Decision:
        """The decision, or a refusal that says why there is none."""
        if decision := self.decision:
            return decision
        self._require_unfinished()
        if not self.started:
            raise Refusal("not-started", "The game has not started.")
        raise Refusal("rules-changed", "Today's rules end the game here. Undo, or concede.")

    def return_to(
        self, version: int, *, topic: str = "undo", seat: str = "", actor: Actor = "referee"
    ) -> Record:
        """Undo and redo. The dice return with the state, so a repeated command repeats its roll."""
        self.require_returnable(version)
        self._forget_run()
        return self._append("return", actor, seat=seat, parent=version, topic=topic)

    def require_returnable(self, version: int) -> None:
        if not 1 <= version <= self.version:
            raise Refusal("no-such-version", f"The versions run from 1 to {self.version}.")
        if not self.view(REFEREE, version).steps_begun:
            raise Refusal("not-started", f"Play had not started at version {version}.")

    def end(
        self,
        result: e.Result,
        *,
        kind: RecordKind = "ruling",
        seat: str = "",
        actor: Actor = "referee",
        reason: str = "",
    ) -> Record:
        """Ends the game from outside the rules."""
        self._require_unfinished()
        self._forget_run()
        return self._append(kind, actor, seat=seat, events=(e.GameEnded(result),), reason=reason)

    def concede(self, seat: str, *, actor: Actor = "seat") -> Record:
        losers = self.state.side_of_seat(seat)
        if losers is None:
            raise Refusal("no-such-seat", f"There is no seat {seat!r}.")
        winners = tuple(side for side in self.state.sides if side != losers.id)
        return self.end(e.Result(winners, "conceded"), kind="concede", seat=seat, actor=actor)

    def correct(self, changes: Sequence[e.AnyEvent], reason: str) -> Record:
        """Changes the table as it stood when the present step began, and plays the step afresh.

        Procedures assume that nothing moves under them, so none may be running at the time.
        """
        self.pending()
        parent, before, _ = self._step_so_far()
        table = Table(self.scenario, self._state_after(parent, before), self._game_dice())
        try:
            for change in changes:
                table.emit(
                    msgspec.structs.replace(change, audience=_secret_audience(table, change))
                )
        except KeyError as missing:
            raise Refusal("no-such-entity", f"There is no {missing} to correct.") from None
        run = Run(self.ruleset, table)
        events = (*before, *run.advance())
        details = {"kept": len(before), "changes": len(changes)}
        self._forget_run()
        record = self._append(
            "correction", "referee", parent=parent, events=events, reason=reason, details=details
        )
        self._run = run
        return record

    def resync(self) -> Record:
        """Plays the present step afresh. `submit` does so by itself when the rules have changed."""
        parent, before, _ = self._step_so_far()
        events = (*before, *self._run_from(self._state_after(parent, before)).advance())
        self._forget_run()
        return self._append("resync", "system", parent=parent, events=events)

    def remark(
        self,
        kind: RecordKind,
        topic: str,
        details: dict[str, Any],
        *,
        seat: str = "",
        actor: Actor = "seat",
        private: bool = False,
    ) -> Record:
        """Logs a consent or a setting, which leaves the position alone."""
        return self._append(kind, actor, seat=seat, topic=topic, details=details, private=private)

    # The log

    def extend(self, records: Sequence[Record]) -> None:
        """Catches up with records that were appended elsewhere."""
        self._forget_run()
        self.records.extend(records)
        self._newest_revision = max([self._newest_revision, *(r.revision for r in records)])

    def _append(
        self, kind: RecordKind, actor: Actor, *, parent: int | None = None, **fields: Any
    ) -> Record:
        parent = self.version if parent is None else parent
        record = Record(self.version + 1, kind, actor, parent, self.ruleset.revision, **fields)
        self.records.append(record)
        return record

    def _new_timeline(self, viewer: str | None) -> Timeline:
        return Timeline(self.records, viewer)

    def _require_unfinished(self) -> None:
        if self.result:
            raise Refusal("game-over", "The game is over.")

    def _forget_run(self) -> None:
        self._run = self._resync = None

    @cached_property
    def _key(self) -> bytes:
        opening = takewhile(lambda record: record.kind != "start", self.records)
        return dice_key(self.secret, (r.entropy for r in opening if r.kind == "join"))

    def _game_dice(self) -> Dice:
        return self._dice or KeyedDice(self._key)

    def _run_from(self, state: State) -> Run:
        if self._newest_revision > self.ruleset.revision:
            played = f"revision {self._newest_revision} of {self.ruleset.name}"
            message = f"The game was played under {played}; this is {self.ruleset.revision}."
            raise Refusal("newer-revision", message)
        return Run(self.ruleset, Table(self.scenario, state, self._game_dice()))

    def _state_after(self, version: int, events: Iterable[e.AnyEvent]) -> State:
        return fold(self.view(REFEREE, version).copy(), events)

    def _step_so_far(self) -> tuple[int, tuple[e.AnyEvent, ...], list[Record]]:
        """The last checkpoint, as a version and the events after it, and the records from there."""
        since = []
        for record in line_to(self.records, self.version):
            since.append(record)
            if (index := last_checkpoint(record.events)) is not None:
                return record.parent, record.events[:index], since[::-1]
        raise Refusal("not-started", "The game has not started.")

    def _live(self) -> Run:
        """Re-runs the commands since the last checkpoint, or plans a resync if they now differ."""
        if self._run is None:
            parent, before, (first, *later) = self._step_so_far()
            run = self._run_from(self._state_after(parent, before))
            if not (
                same_facts(first.events[len(before) :], run.advance())
                and all(_repeats(run, record) for record in later)
            ):
                run = self._run_from(self._state_after(parent, before))
                self._resync = parent, (*before, *run.advance())
            self._run = run
        return self._run


def _repeats(run: Run, record: Record) -> bool:
    if record.command is None:
        return True
    try:
        answer = run.decision.accept(record.command) if run.decision else None
    except Refusal:
        return False
    return answer is not None and same_facts(record.events, run.advance(answer))


def _secret_audience(table: Table[Scenario], change: e.AnyEvent) -> tuple[str, ...] | None:
    if isinstance(change, e.TraitSet) and change.secret:
        subject = table.state.find(change.subject)
        return (subject.side,) if subject and subject.side else ()
    return None
