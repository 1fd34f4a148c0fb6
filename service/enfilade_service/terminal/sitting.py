"""One sitting at a game: telling what happened, and putting each decision to whoever it is for."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from datetime import UTC, datetime

from enfilade.v1.decisions_pb2 import Command, Decision
from enfilade.v1.games_pb2 import STATUS_WAITING, Game, Proposal, Record
from enfilade_service.client import RemoteGame, ServiceError
from enfilade_service.terminal.arguments import argument_text
from enfilade_service.terminal.console import Console, whole_number
from enfilade_service.terminal.forms import Form, GoBackError
from enfilade_service.terminal.map import show_table
from enfilade_service.terminal.orders import change_orders
from enfilade_service.terminal.scene import AT_A_GLANCE, Scene

_RECORDS_RECALLED = 10
_EVENT_COLOURS = {"dice_rolled": "cyan", "piece_removed": "red", "phase_begun": "bright_white"}
_HELP = (
    "Type an option's number. Enter takes the default, and back leaves a half-made command.",
    "  map            the table and its forces    look LETTER    a unit, piece or area in full",
    "  undo, redo     take back your last command  rule ID        what a cited rule is",
    "  orders         answer reactions by rule     wait           see what has happened since",
    "  save [FILE]    write the game to a file     quit           leave, to resume later",
    "  draw           offer or accept a draw       concede        give the game up",
)


class _ChangedError(Exception):
    """Whatever was being asked may no longer stand."""


class Sitting:
    """Several `games` are the seats of one game, whose players share the keyboard.

    `save` writes the game to the file named, or to the usual one.
    """

    def __init__(
        self, console: Console, games: Sequence[RemoteGame], save: Callable[[str], None]
    ) -> None:
        self._console, self._save = console, save
        self._games = {game.info().caller: game for game in games}
        self._seat, info = next(iter(self._games)), games[0].info()
        self._sides = {seat.id: seat.side for seat in info.seats}
        self._ruleset = next(r for r in games[0].client.rulesets() if r.name == info.ruleset)
        self._told = dict.fromkeys(self._games, max(1, info.version - _RECORDS_RECALLED))
        self._marks = {term.name for term in self._ruleset.traits if term.role in AT_A_GLANCE}
        self._drawn: object = None
        console.aside = self._obey
        console.say(f"{info.title} ({self._ruleset.title}). Type help for the commands.")

    def play(self) -> None:
        """Until the player quits, or input ends."""
        with suppress(EOFError, KeyboardInterrupt):
            while True:
                with suppress(_ChangedError, GoBackError):
                    self._step()
        self._console.say("")

    @property
    def _game(self) -> RemoteGame:
        return self._games[self._seat]

    def _scene(self) -> Scene:
        side = self._sides.get(self._seat) or next(iter(self._sides.values()), "")
        return Scene(self._game.state(), self._ruleset, side)

    def _step(self) -> None:
        self._catch_up()
        info = self._game.info()
        if info.version > self._told[self._seat] or self._answer_proposals(info):
            return
        if info.HasField("result"):
            scene = self._scene()
            show_table(self._console, scene)
            self._console.say(scene.verdict(info.result), colour="bright_white")
            self._console.ask("save, undo, or Enter to leave")
            raise EOFError
        if (seat := info.awaited_seat) not in self._games or (
            decision := self._games[seat].decision()
        ).automatic:
            self._wait(info)
        elif seat != self._seat:
            self._hand_over(seat)
        elif decision.options and decision.id <= info.version:
            self._decide(decision)

    def _catch_up(self) -> None:
        for update in self._game.watch(self._told[self._seat], catch_up_only=True):
            self._told[self._seat] = update.state.version
            if update.HasField("record"):
                self._tell(update.record)

    def _tell(self, record: Record) -> None:
        if record.kind not in ("command", "start") or record.actor in ("orders", "clock"):
            self._console.say(record.description, colour="bright_black")
        for event in record.events:
            kind = event.WhichOneof("kind") or ""
            # The map shows the set-up better, and `look` has the details.
            is_set_up = record.kind == "start" and kind not in (*_EVENT_COLOURS, "noted")
            is_detail = kind == "trait_set" and event.trait_set.trait not in self._marks
            if event.description and not (is_set_up or is_detail):
                self._console.say(f"  {event.description}", colour=_EVENT_COLOURS.get(kind))

    def _wait(self, info: Game) -> None:
        people = {
            seat.id: seat.player or seat.id
            for seat in info.seats
            if not seat.bot and seat.id not in self._games
        }
        if (
            awaited := "the other players to join"
            if info.status == STATUS_WAITING
            else people.get(info.awaited_seat)
        ):
            self._console.say(f"Waiting for {awaited}. Press Ctrl-C to give a command.")
        try:
            with closing(self._game.watch(info.version)) as updates:
                next(update for update in updates if update.HasField("record"))
        except KeyboardInterrupt:
            self._console.ask("A command, or Enter to go on waiting")

    def _hand_over(self, seat: str) -> None:
        told, sides = self._told[self._seat], self._sides
        private = sides.get(self._seat) != sides[seat] and self._scene().has_secrets
        self._seat = seat
        if private or self._scene().has_secrets:
            self._console.clear()
            self._console.ask(f"Pass the keyboard to {seat}, then press Enter")
            self._drawn = None
        else:
            self._told[seat] = told

    def _answer_proposals(self, info: Game) -> bool:
        for proposal in info.proposals:
            for seat in self._games:
                if seat in self._sides and seat not in proposal.agreed_seats:
                    self._answer_proposal(seat, proposal)
                    return True
        return False

    def _answer_proposal(self, seat: str, proposal: Proposal) -> None:
        game, proposers = self._games[seat], " and ".join(proposal.agreed_seats)
        what = f"going back to version {proposal.version}" if proposal.version else "a draw"
        with self._explained():
            if not self._console.confirm(f"{proposers} proposes {what}. Does {seat} agree?"):
                game.decline_proposals()
            elif proposal.version:
                game.undo(proposal.version)
            else:
                game.agree_draw()

    def _decide(self, decision: Decision) -> None:
        console, scene = self._console, self._scene()
        layout = [(p.id, p.position.x, p.position.y, p.removed) for p in scene.state.pieces]
        console.say("")
        if layout != self._drawn:
            show_table(console, scene)
            self._drawn = layout
        console.say(
            f"{scene.heading()}. {scene.name_of(decision.seat)}: {decision.prompt}",
            colour="bright_white",
        )
        if decision.HasField("trigger"):
            console.say(
                decision.trigger.description, f"To answer {decision.kind} by rule, type orders."
            )
        if decision.HasField("expire_time"):
            left = decision.expire_time.ToDatetime(UTC) - datetime.now(UTC)
            console.warn(f"The default is taken in {max(0, left.total_seconds()):.0f} seconds.")
        with self._explained():
            self._game.submit(decision.id, self._choose(decision, scene))

    def _choose(self, decision: Decision, scene: Scene) -> Command:
        console, options = self._console, decision.options
        console.numbered([option.label for option in options])
        while text := console.ask(f"Choose (Enter for {_default_text(decision)})"):
            try:
                option = options[whole_number(text, 1, len(options)) - 1]
            except ValueError as error:
                console.warn(f"{error} Type help for the commands.")
                continue
            return Form(console, self._game, scene, decision, option).fill()
        return decision.default_command

    @contextmanager
    def _explained(self) -> Iterator[None]:
        """A refusal or a slip of the keys is told, and play goes on. A lost server is not."""
        try:
            yield
        except ServiceError as error:
            if error.code in ("", "bad-token", "no-such-game"):
                raise
            self._console.warn(f"{error}{f' [{error.rule}]' * bool(error.rule)}")
        except OSError as error:
            if not error.filename:
                raise
            self._console.warn(f"{error.filename}: {error.strerror}")
        except ValueError as error:
            self._console.warn(str(error))

    def _obey(self, line: str) -> bool:
        word, _, rest = line.partition(" ")
        console, game, rest = self._console, self._game, rest.strip()
        with self._explained():
            match word:
                case "help" | "?":
                    console.say(*_HELP)
                case "map":
                    show_table(console, self._scene())
                case "look":
                    scene = self._scene()
                    console.say(*scene.describe(scene.find(rest)))
                case "rule":
                    labels = {term.name: term.label for term in self._ruleset.rules}
                    console.say(labels.get(rest.upper(), f"There is no rule {rest!r}."))
                case "save":
                    self._save(rest)
                case "quit":
                    raise EOFError
                case "orders":
                    change_orders(console, game, self._scene(), rest)
                    if rest:
                        raise _ChangedError
                case "undo" | "redo" | "draw" | "concede" | "wait":
                    self._act(word)
                    raise _ChangedError
                case _:
                    return False
        return True

    def _act(self, word: str) -> None:
        game = self._game
        if word == "concede" and self._console.confirm("Give the game up?"):
            game.concede()
        elif act := {"undo": game.undo, "redo": game.redo, "draw": game.agree_draw}.get(word):
            act()
        if game.info().proposals and len(self._games) == 1:
            self._console.say("That needs the others' consent. Type wait to see their answer.")


def _default_text(decision: Decision) -> str:
    default = decision.default_command
    option = next(option for option in decision.options if option.verb == default.verb)
    details = [
        argument_text(s, default.arguments[s.name])
        for s in option.slots
        if s.name in default.arguments
    ]
    return ": ".join([option.label, *filter(None, [", ".join(details)])])
