import tomllib
from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from enfilade_engine import (
    ScenarioError,
    get_ruleset,
    new_game,
    parse_scenario,
    ruleset_names,
    scenario_text,
)
from enfilade_engine.scenarios import amend_scenario
from enfilade_engine.scenarios.house_rules import list_values
from enfilade_engine.scenarios.writing import as_toml

SMALL = """ruleset = "one-page"
[table]
width = 40
depth = 30.5
[[sides]]
name = "Red"
edge = "south"
[[sides.units]]
name = "Alpha"
pieces = { trooper = 2 }
[[sides]]
name = "Blue"
edge = "north"
units = [
    { name = "Bravo", pieces = { militia = 1 } },
    { name = "Charlie", pieces = { power-trooper = 1 }, training = "elite", at = [5, 25] },
]
"""


def problems(text):
    with pytest.raises(ScenarioError) as caught:
        parse_scenario(text)
    return [str(problem) for problem in caught.value.problems]


def test_numbers_become_whole_thousandths():
    assert parse_scenario(SMALL).table.depth == 30_500


@pytest.mark.parametrize(
    "variant",
    [
        b"\xef\xbb\xbf" + SMALL.encode(),
        SMALL.replace("\n", "\r\n"),
        SMALL.encode("utf-16"),
        SMALL.replace('"one-page"', '" One Page "').replace("power-trooper", '"Power  Trooper"'),
        SMALL.replace('"elite"', '"ELITE "')
        .replace("width", "Width")
        .replace('"south"', '"South"'),
        SMALL.replace("elite", "\uff45lite"),
        SMALL.replace('"Alpha"', '"  Alpha "'),
    ],
)
def test_the_ways_that_people_save_and_type_give_the_same_scenario(variant):
    assert parse_scenario(variant) == parse_scenario(SMALL)


def test_every_mistake_is_listed_with_its_line_its_cause_and_the_nearest_name():
    broken = (
        SMALL.replace("trooper = 2", "troper = 2")
        .replace('edge = "north"', 'edge = "north"\nzoen = [0, 0, 5, 5]')
        .replace("militia = 1", 'militia = "one"')
        .replace("[5, 25]", "[50, 25]")
    ) + '[house_rules]\n"weapons.rifel.range" = 30\n'
    assert problems(broken) == [
        "line 10: sides[1].units[1].pieces.troper: Unknown profile 'troper'."
        " Did you mean 'trooper'?",
        "line 14: sides[2].zoen: Unknown key 'zoen'. Did you mean 'zone'?",
        "line 16: sides[2].units[1].pieces.militia: Expected a number, not the text 'one'.",
        "line 17: sides[2].units[2].at: [50, 25] is off the table, which is 40 by 30.5.",
        "line 20: house_rules.weapons.rifel.range: Unknown name 'rifel'. Did you mean 'rifle'?",
    ]


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("width = 40", "width = nan", "Expected a number from 1 to 1000"),
        ("width = 40", "width = 1e999999999", "Expected a number from 1 to 1000"),
        ("width = 40", "", "'width' is missing"),
        ("width = 40", "width = ", "line 3: This is not valid TOML"),
        ("width = 40", "width =\N{NO-BREAK SPACE}40", "The character there is NO-BREAK SPACE"),
        ('"Bravo"', "\u201cBravo\u201d", "The character there is LEFT DOUBLE QUOTATION MARK"),
        ("one-page", "one-pgae", "Did you mean 'one-page'?"),
        ('"Bravo"', '"alpha"', "already in use"),
        ('"Blue"', '"Referee"', "A seat cannot be called 'referee'"),
        ("trooper = 2", "trooper = 2.5", "Expected a whole number"),
        ("trooper = 2", "trooper = 101", "at most 100 pieces"),
        ("trooper = 2", "trooper = 2, tank = 1", "either figures or vehicles"),
        ('edge = "north"', 'edge = "north"\nseats = []', "cannot play a side by itself"),
        ("[table]", "x = " + "[" * 5000 + "\n[table]", "nest at most 20 deep"),
        ("[table]", "#" * 1_000_000 + "\n[table]", "at most 1,000,000 bytes"),
        (
            "[table]",
            f'terrain = [{{kind = "woods", polygon = {[[1, 1]] * 201}}}]\n[table]',
            "limit is 200",
        ),
        (
            "[table]",
            'terrain = [{kind = "woods", polygon = [[0,0],[2,2],[2,0],[0,3]]}]\n[table]',
            "cross itself",
        ),
    ],
    ids=lambda value: value[:24],
)
def test_a_mistake_names_its_cause(old, new, said):
    assert said in " ".join(problems(SMALL.replace(old, new, 1)))


def test_house_rules_and_custom_profiles_reach_the_resolved_scenario():
    scenario = parse_scenario(
        SMALL.replace("militia = 1", "jaeger = 1")
        + """[house_rules]
        coherency = 4.5
        damage.5 = "destroyed"
        "profiles.trooper.armour" = "heavy"
        weapons.laser = { range = 50, fire_points = 2 }
        [profiles.Jaeger]
        based_on = "trooper"
        weapons = ["Laser"]"""
    )
    charts, jaeger = scenario.charts, scenario.profiles["jaeger"]
    assert (charts.coherency, charts.damage[5], charts.weapons["laser"].range) == (
        4500,
        "destroyed",
        50_000,
    )
    assert (jaeger.name, jaeger.armour, jaeger.weapons) == ("Jaeger", "heavy", ("laser",))
    assert amend_scenario(scenario, todays_book=True) == scenario
    assert parse_scenario(SMALL).charts.damage[5] == "immobilised"


@pytest.mark.parametrize("ruleset", ruleset_names())
def test_every_listed_value_can_be_written_back_as_a_house_rule(ruleset):
    rules, scenario = get_ruleset(ruleset), parse_scenario(scenario_text(f"{ruleset}/starter"))
    listed = dict((*list_values(rules, "charts"), *list_values(rules, "profiles")))
    values = tomllib.loads(as_toml(listed), parse_float=Decimal)
    amended = amend_scenario(scenario, values)
    assert len(amended.house_rules) >= len(values) > 100
    assert (amended.charts, amended.profiles) == (scenario.charts, scenario.profiles)


JUNK = [
    "0",
    "-1",
    "1e9",
    "inf",
    '""',
    '"x"',
    "[]",
    "{}",
    "[[]]",
    "true",
    "[1, 2]",
    "2020-01-01 10:00:00",
    "{ a = 1 }",
]


@pytest.mark.parametrize("ruleset", ruleset_names())
@settings(max_examples=40)
@given(
    edits=st.lists(
        st.tuples(st.integers(0, 999), st.sampled_from([None, *JUNK])), min_size=1, max_size=3
    )
)
def test_a_damaged_scenario_is_refused_or_starts(ruleset, edits):
    lines = [line for line in scenario_text(f"{ruleset}/starter").splitlines() if line]
    for index, junk in edits:
        key = lines[index % len(lines)].rpartition("=")[0]
        lines[index % len(lines)] = f"{key}= {junk}" if junk and key else ""
    try:
        started = new_game(parse_scenario("\n".join(lines)), 1).started
    except ScenarioError as error:
        started, explained = False, all(problem.message for problem in error.problems)
    assert started or explained
