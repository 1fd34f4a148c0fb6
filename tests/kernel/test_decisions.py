import pytest

from enfilade_engine import kernel as k
from tests.kernel.ambush import SHOOT, WALK, ambush

REST = k.Verb("rest", "Rest", "pass")


def asked(*options, ask=k.ask, **more):
    """The decision, or else the answer that was taken without asking."""
    table = ambush().table
    try:
        return next(ask(table, table.sides["red"], "test", "", options, rule="T-1", **more))
    except StopIteration as unasked:
        return unasked.value


def test_a_condition_is_tested_once_and_only_when_somebody_needs_to_know():
    calls = []
    decision = asked(k.Option(SHOOT, when=lambda: calls.append(1)), k.Option(WALK), k.Option(REST))
    decision.accept(k.Command("walk"))
    assert calls == []
    assert [option.verb for option in decision.options] == [WALK, REST]
    with pytest.raises(k.Refusal, match="'shoot' is not an option now"):
        decision.accept(k.Command("shoot"))
    assert calls == [1]


def test_a_seat_is_not_asked_if_failed_conditions_leave_one_answer():
    assert asked(k.Option(WALK), k.Option(SHOOT, when=lambda: False)).verb is WALK
    assert isinstance(asked(k.Option(WALK), k.Option(SHOOT, when=lambda: True)), k.Decision)


def test_no_reaction_is_offered_if_every_condition_fails():
    def reaction(holds):
        option = k.Option(SHOOT, when=lambda: holds)
        return asked(option, ask=k.offer_reaction, trigger=k.Trigger("move"))

    assert reaction(False) is None
    assert [option.verb.name for option in reaction(True).options] == ["shoot", "decline"]


def sharing(checks):
    option = k.Option(SHOOT, [k.Allocation("dice", ["a", "b"], 3)], check=checks.append)
    decision = asked(option, k.Option(REST))
    return decision, decision.compose(option, lambda slot: {"a": 1, "b": 2})


def test_a_composed_command_is_checked_only_once():
    decision, command = sharing(checks := [])
    assert decision.accept(command).shares("dice") == {"a": 1, "b": 2}
    assert len(checks) == 1


def test_a_composed_command_that_is_then_altered_is_checked_afresh():
    decision, command = sharing([])
    command.arguments["dice"]["a"] = 3
    with pytest.raises(k.Refusal, match="must total 3"):
        decision.accept(command)


def test_composing_cannot_smuggle_in_an_option_that_was_not_offered():
    barred = k.Option(SHOOT, when=lambda: False)
    decision = asked(barred, k.Option(WALK), k.Option(REST))
    for option in (barred, k.Option(SHOOT)):
        with pytest.raises(k.Refusal, match="not an option"):
            decision.accept(decision.compose(option, lambda slot: None))
