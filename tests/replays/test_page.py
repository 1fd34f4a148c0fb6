"""`enfilade replay html`, in headless Chromium."""

import pytest

from enfilade_engine import ruleset_names
from enfilade_engine.kernel import events as e
from enfilade_engine.kernel.records import line_to
from enfilade_replays import decode_replay, encode_replay, replay_page, write_replay
from tests.replays.games import bot_game, every_event, first_roll, forged, match

HOSTILE = "</script><img src=x onerror=alert(1)><!--$data &amp;"


@pytest.fixture(scope="module")
def tab(browser):
    page = browser.new_page(viewport={"width": 1200, "height": 800})
    page.set_default_timeout(120_000)
    page.clock.install(time=0)
    page.clock.pause_at(1_000_000)
    return page


@pytest.fixture
def watch(tab, tmp_path):
    """Opens a replay, and fails the test on any error or on any request but for the page."""
    faults, file = [], tmp_path / "page.html"
    listeners = {
        "pageerror": lambda error: faults.append(error),
        "console": lambda message: faults.append(message.text),
        "request": lambda request: request.url.startswith(file.as_uri()) or faults.append(request),
    }
    for name, listener in listeners.items():
        tab.on(name, listener)

    def open_page(replay, version=""):
        file.write_text(replay_page(replay), encoding="utf-8")
        tab.goto(f"{file.as_uri()}#{version}")
        return tab

    yield open_page
    for name, listener in listeners.items():
        tab.remove_listener(name, listener)
    assert faults == []


def version_on(page):
    return int(page.text_content("#position").split("/")[0])


def drawn(page, kind):
    return set(
        page.eval_on_selector_all(f"#table .{kind}", f"all => all.map(n => n.dataset.{kind})")
    )


@pytest.mark.parametrize("ruleset", ruleset_names())
def test_every_piece_and_area_of_any_ruleset_is_drawn(watch, ruleset):
    replay = bot_game(1, 60, f"{ruleset}/starter")
    page, state = watch(replay, len(replay.stored)), replay.state()
    assert drawn(page, "piece") == {key for key, p in state.pieces.items() if p.on_table} != set()
    assert drawn(page, "area") == set(state.areas)


def test_a_piece_is_drawn_to_scale_with_its_facing_and_its_move(watch):
    page, state = watch(every_event(), 5), every_event().state(5)
    mat = page.eval_on_selector(".mat", "n => n.getBoundingClientRect().toJSON()")
    base = page.eval_on_selector(
        "[data-piece=ghost] .base", "n => n.getBoundingClientRect().toJSON()"
    )
    scale = state.width / mat["width"]
    x, y = base["x"] + base["width"] / 2 - mat["x"], mat["bottom"] - base["y"] - base["height"] / 2
    assert (x * scale, y * scale) == pytest.approx((0, 500), abs=100)
    # A base of 2 by 3, turned through 45 degrees.
    assert base["width"] * scale == pytest.approx(5000 / 2**0.5, rel=0.1)
    assert page.get_attribute("[data-piece=ghost] > g", "transform") == "rotate(45)"
    assert page.locator(".move").count() == 1
    assert page.text_content(".badge") == "↑2"


def test_fire_is_drawn_and_its_roll_explained(watch):
    version, roll = first_roll(bot_game(), "OP-17")
    page, events = watch(bot_game(), version), bot_game().records[version - 1].events
    assert page.locator(".shot").count() == sum(isinstance(x, e.AttackMade) for x in events) > 0
    line = page.locator(".current .dice_rolled", has_text="[OP-17]").first
    assert line.locator(".die").all_text_contents() == [str(face) for face in roll.faces]
    assert line.locator(".passed").count() == roll.result
    assert f"needs {roll.needed}+" in line.text_content()
    assert f"{round(100 * roll.passing_faces / 6)}% chance · Rolling to hit" in line.text_content()


def test_keys_and_the_scrubber_move_along_the_timeline(watch):
    replay = bot_game()
    page, last = watch(replay), len(replay.stored)
    second_turn = next(v for v in range(1, last) if replay.state(v).turn == 2)
    rolls = [
        r.version for r in replay.records if any(isinstance(x, e.DiceRolled) for x in r.events)
    ]
    assert version_on(page) == 2
    for key, version in [
        ("ArrowRight", 3), ("ArrowDown", second_turn), ("ArrowLeft", second_turn - 1),
        ("End", last), ("ArrowRight", last), ("Shift+ArrowLeft", max(v for v in rolls if v < last)),
        ("Home", 1),
    ]:  # fmt: skip
        page.keyboard.press(key)
        assert version_on(page) == version, key
    page.fill("#scrubber", "17")
    assert page.text_content(".current .version") == "17"


def test_it_plays_to_the_end_and_can_be_paused(watch):
    page = watch(match(), 14)
    page.keyboard.press("Space")
    page.clock.run_for(1300)
    page.keyboard.press("Space")
    paused = version_on(page)
    page.clock.run_for(5000)
    assert 14 < paused == version_on(page) < len(match().stored)
    page.keyboard.press("Space")
    page.clock.run_for(60_000)
    assert (version_on(page), page.text_content("#play")) == (len(match().stored), "Play")
    assert "victory for Red" in page.text_content("#status")


def test_undone_lines_are_marked_can_be_skipped_and_bring_no_luck(watch):
    page = watch(match(), 10)
    assert page.text_content("#fate") == "This was later undone"
    assert page.is_visible("#fate")
    page.keyboard.press("ArrowLeft")
    assert not page.is_visible("#fate")
    page.locator("#skip").dispatch_event("click")
    page.keyboard.press("ArrowRight")
    assert version_on(page) == 14
    page.keyboard.press("End")
    standing = [x for r in line_to(match().records, len(match().stored)) for x in r.events]
    expected = []
    for side in ("red", "blue"):
        tests = [x for x in standing if isinstance(x, e.DiceRolled) and x.side == side and x.needed]
        passed, dice = sum(x.result for x in tests), sum(len(x.faces) for x in tests)
        mean = sum(len(x.faces) * x.passing_faces for x in tests) / 6
        expected.append(f"Passed {passed} of {dice}; expected {mean:.1f}")
    assert page.locator(".luck").all_text_contents() == expected


def test_each_side_has_its_own_view(watch):
    page = watch(every_event(), 4)
    seen = {}
    for _ in range(4):
        label = page.eval_on_selector("#view", "view => view.selectedOptions[0].text")
        seen[label] = ("ghost" in drawn(page, "piece"), "pincer" in page.text_content("aside"))
        page.keyboard.press("v")
    shown, hidden = (True, True), (False, False)
    assert seen == {"Referee": shown, "Red": hidden, "Blue": shown, "Spectator": hidden}


def test_a_page_for_one_side_holds_no_other_sides_secret(enfilade, file, tmp_path):
    write_replay(every_event(), file)
    for side, holds in (("blue", True), ("red", False)):
        assert enfilade("replay", "html", file, "-o", tmp_path / "p.html", "--side", side)[0] == 0
        assert (b"pincer" in (tmp_path / "p.html").read_bytes()) == holds


def test_names_that_users_typed_stay_text(watch):
    def rename(value):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            if key in ("name", "title", "player", "reason"):
                value[key] = HOSTILE
            elif isinstance(item, dict | list):
                rename(item)

    page = watch(decode_replay(forged(encode_replay(match()), rename)), 6)
    page.locator(".piece").first.dispatch_event("click")
    assert page.title() == page.text_content("h1") == page.text_content("#details p") == HOSTILE
    assert page.text_content("#sides h2") == f"{HOSTILE} ({HOSTILE})"
    assert page.text_content("#table .unit").startswith(HOSTILE[:20])
    assert page.locator("img").count() == 0
