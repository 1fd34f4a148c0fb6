from enfilade_engine.kernel import ONE, legs_along
from enfilade_engine.testing import at

PATH = (at(0, 0), at(0, 5))


def test_a_move_pauses_after_each_eventful_step_and_at_its_end():
    legs = legs_along(PATH, ONE, lambda step: step[-1] == at(0, 2))
    assert [(leg.path[0], leg.step, leg.is_last) for leg in legs] == [
        (at(0, 0), (at(0, 1), at(0, 2)), False),
        (at(0, 2), (at(0, 4), at(0, 5)), True),
    ]


def test_what_happens_at_a_pause_bears_on_the_later_steps():
    watchers, ends = ["sentry"], []
    for leg in legs_along(PATH, ONE, lambda step: bool(watchers)):
        ends.append(leg.path[-1])
        watchers.clear()
    assert ends == [at(0, 1), at(0, 5)]


def test_standing_still_is_one_leg():
    assert [leg.path for leg in legs_along(PATH[:1], ONE, bool)] == [PATH[:1]]
