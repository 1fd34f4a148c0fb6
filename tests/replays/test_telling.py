"""Transcripts, and the reckoning of luck."""

import pytest

from enfilade_engine.kernel import State, Unit
from enfilade_engine.kernel.events import DiceRolled, Modifier, TraitSet
from enfilade_replays import encode_replay, transcript, write_replay
from enfilade_replays.luck import Luck, luck_of, passing_dice
from enfilade_replays.narration import explain_roll, narrate, vocabulary_of
from enfilade_replays.transcript import fates_of
from tests.replays.games import every_event, forged, match

COVER = (Modifier("cover", -1),)
VOLLEY = DiceRolled(
    "A-1",
    "to hit",
    6,
    (6, 2, 5, 4),
    modifiers=COVER,
    needed=4,
    passing_faces=2,
    result=2,
    outcome="2 passed",
)


def test_a_roll_is_explained_in_full():
    assert (
        explain_roll(VOLLEY, "Anvil")
        == "Anvil rolls 4D6 to hit (needs 4+, -1 cover): 6 2 5 4 -> 2 passed [A-1]"
    )


@pytest.mark.parametrize(
    ("roll", "luck", "passes"),
    [
        (VOLLEY, Luck(4, 2, 4 / 3, 8 / 9), [True, False, True, False]),
        (
            DiceRolled("", "", 6, (5, 1), needed=3, compare="at-most", passing_faces=3, result=1),
            Luck(2, 1, 1, 0.5),
            [False, True],
        ),
        # Two dice make 8 or more in 15 ways of 36.
        (
            DiceRolled("", "", 6, (3, 4), modifiers=COVER, needed=7),
            Luck(1, 0, 15 / 36, 15 * 21 / 36**2),
            [False, False],
        ),
        (DiceRolled("", "", 10, (3, 4)), Luck(other_dice=2, pips=7, expected_pips=11), None),
        (DiceRolled("", "", 360, (359,)), Luck(), None),
    ],
)
def test_luck_is_the_result_against_the_average(roll, luck, passes):
    assert luck_of(roll) == pytest.approx(luck)
    assert passing_dice(roll) == passes


def test_undone_records_are_told_from_those_that_were_played_again():
    records, fates = match().records, fates_of(match().records)
    kinds = {record.kind: record for record in records}
    assert [fates.get(version) for version in range(9, 16)] == [None, *["undone"] * 4, None, None]
    assert fates[kinds["concede"].version] == "undone"
    assert fates[kinds["resync"].version - 1] == "replaced"
    assert sum(line.endswith(" (undone)") for line in transcript(match())) == 5


def test_a_side_is_shown_only_what_it_saw(enfilade, file):
    write_replay(every_event(), file)
    assert "pincer" in enfilade("replay", "show", file, "--side", "blue")[1]
    for side in ("red", "spectator"):
        code, said, _ = enfilade("replay", "show", file, "--side", side)
        assert (code, "pincer" in said) == (0, False)
    assert enfilade("replay", "show", file, "--side", "green")[0] == 2


def test_typed_text_cannot_steer_a_terminal(enfilade, file):
    file.write_bytes(
        forged(encode_replay(match()), lambda r: r[0]["setup"].update(title="a\x1b[2J\nb"))
    )
    assert enfilade("replay", "show", file)[1].startswith("a\\x1b[2J\\nb (one-page)\n")


@pytest.mark.parametrize(
    ("marker", "told"),
    [("pinned", "Boar: no longer pinned"), ("finished", 'Boar: "has finished moving" cleared')],
)
def test_a_cleared_marker_reads_as_english(marker, told):
    state = State(units={"boar": Unit(id="boar", name="Boar")})
    assert narrate(TraitSet("boar", marker), state, vocabulary_of("railgun")) == told
