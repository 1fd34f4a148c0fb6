import re
import socket
from datetime import timedelta
from urllib.parse import parse_qs, urlsplit

import pytest
from playwright.sync_api import expect

from enfilade.v1.decisions_pb2 import StandingOrder
from enfilade_engine import ruleset_names
from enfilade_replays import read_replay, verify
from enfilade_service import Client, Settings, serving_in_thread
from tests.browser_fixtures import browser  # noqa: F401
from tests.frontends.positions import HIDDEN, ambush, records_of, run_the_gauntlet

PATIENCE_MS = 180_000
IDLE = '[data-decision][aria-busy="false"]'

# It presses the page's own buttons, from within the page, since a round trip for each is too slow.
# For a while it takes the first choice that is wanted, and after that every default. Meanwhile the
# page is hidden, because painting it in software would take most of the test's time.
PLAY_ON = """(tries) => new Promise((resolve) => {
  const panel = document.getElementById("decision");
  const press = (selector) => {
    const found = panel.querySelector(selector);
    found?.click();
    return found;
  };
  const act = () => {
    app.hidden = !panel.querySelector("#result");
    if (!app.hidden) return resolve(panel.textContent);
    if (press("[name=ready]") || !panel.querySelector('[data-decision][aria-busy="false"]')) return;
    if (tries-- > 0 && (press("[name=confirm]:enabled") || press(".wanted button"))) return;
    press("[name=default]");
  };
  new MutationObserver(() => setTimeout(act)).observe(panel, { childList: true });
  new MutationObserver(() => resolve(notice.textContent)).observe(notice, { childList: true });
  act();
})"""

expect.set_options(timeout=PATIENCE_MS)


@pytest.fixture(scope="module")
def windows(browser):  # noqa: F811
    """Two people's. They serve every test, since opening one costs more than most tests do."""
    pages, errors = [browser.new_page(), browser.new_page()], []
    for page in pages:
        page.set_default_timeout(PATIENCE_MS)
        page.on("pageerror", lambda error: errors.append(error))
        page.on("dialog", lambda dialog: dialog.accept())
    return pages, errors


@pytest.fixture
def visit(windows, server):
    """Opens an address, as another person each time. An error in a page fails the test."""
    (pages, errors), used = windows, []
    errors.clear()

    def open_page(url):
        used.append(page := pages[len(used)])
        page.set_viewport_size({"width": 900, "height": 600})
        page.goto(url)
        return page

    yield open_page
    for page in used:
        page.evaluate("localStorage.clear()")
        page.goto(f"{server.http_url}/icon.svg")
    assert not errors


def press(page, label):
    page.get_by_role("button", name=label, exact=True).first.click()


def start_playing(page, tries):
    page.wait_for_selector("#decision")
    page.evaluate(
        f"tries => {{ ({PLAY_ON})(tries).then((text) => document.body.dataset.ending = text) }}",
        tries,
    )


def ending(page):
    return page.wait_for_selector(
        "body[data-ending]", state="attached", timeout=5 * PATIENCE_MS
    ).get_attribute("data-ending")


def link(server, *seats):
    return f"{server.http_url}/#game={seats[0].id}" + "".join(
        f"&token={seat.token}" for seat in seats
    )


def take_defaults(seat):
    while (decision := seat.decision()).options:
        seat.submit(decision.id, decision.default_command)


def click_table(page, x, y):
    box = page.locator(".mat").bounding_box()
    page.mouse.click(box["x"] + box["width"] * x / 24, box["y"] + box["height"] * (1 - y / 24))


def download(page, tmp_path):
    with page.expect_download() as arrival:
        press(page, "Download replay")
    arrival.value.save_as(tmp_path / "game.msgpack")
    return read_replay(tmp_path / "game.msgpack")


@pytest.mark.parametrize("ruleset", ruleset_names())
def test_the_browser_client_finishes_a_starter(visit, server, tmp_path, ruleset):
    page = visit(server.http_url)
    page.click(f'[data-scenario="{ruleset}/starter"]')
    for seat in page.locator("dialog select[name^=seat]").all():
        if seat.input_value() != "me":
            seat.select_option("bot:random")
    page.fill("[name=seed]", "1")
    press(page, "Start")
    start_playing(page, tries=20)
    assert "Game over" in ending(page)
    replay = download(page, tmp_path)
    assert (replay.setup.ruleset, bool(replay.state().result)) == (ruleset, True)
    standing = [p for p in replay.state().pieces.values() if p.on_table and not p.hidden]
    assert page.locator(".piece:not(.unseen)").count() == len(standing)


def test_two_players_finish_a_match_through_a_seat_link(visit, server, tmp_path):
    host = visit(server.http_url)
    host.click('[data-scenario="one-page/starter"]')
    host.select_option('[name="seat:blue"]', "friend")
    press(host, "Start")
    invitation = host.locator("#decision input").input_value()
    guest = visit(invitation)
    guest.fill("[name=player]", "<img src=x>Guest")
    press(guest, "Take the seat")
    expect(guest.locator("#heading")).to_contain_text("You are Blue")
    assert set(parse_qs(urlsplit(guest.url).fragment)) == {"game", "seat"}

    press(host, "Offer a draw")
    press(guest, "Refuse")
    expect(host.locator("#log")).to_contain_text("blue: consent to nothing")
    guest.goto(invitation)
    expect(guest).to_have_url(re.compile("seat=blue"))
    for page in (host, guest):
        start_playing(page, tries=0)
    assert "Game over" in ending(host)
    assert ending(guest) == ending(host)
    assert host.locator("img").count() == 0
    assert verify(download(guest, tmp_path)) is None


def test_a_player_moves_by_clicking_the_other_reacts_include_odds_and_it_is_undone(
    visit, server, client
):
    red, blue = ambush(client)
    mover, firer = visit(link(server, red)), visit(link(server, blue))
    expect(mover.locator(f"{IDLE} [data-slot=path]")).to_be_visible()
    expect(mover.locator(".shape.reach .region").first).to_be_visible()
    click_table(mover, 12, 7)
    expect(mover.locator("#decision")).to_contain_text("Costs 3")
    mover.keyboard.press("Enter")

    expect(firer.locator(IDLE)).to_contain_text("Snap-fire at Runner")
    firer.click("[data-piece^=near]")
    expect(firer.locator(".facts")).to_contain_text("\N{MINUS SIGN}1 snap-fire")
    expect(firer.locator(".odds")).to_contain_text("%")
    firer.click("[name=confirm]")
    expect(mover.locator("#log .roll").first).to_contain_text("Near")
    (move,) = (record.command for record in records_of(red) if record.command.verb == "move")
    end = move.arguments["path"].path.points[-1]
    assert (end.x, end.y) == pytest.approx((12, 7), abs=0.1)

    press(mover, "Undo")
    expect(firer.locator("#log")).to_contain_text("returns to version")
    expect(mover.locator(f"{IDLE} [data-slot=path]")).to_be_visible()
    assert red.state().pieces[0].position.y == 4


def test_standing_orders_are_written_in_the_page(visit, server, client):
    red, blue = ambush(client, decision_clock=timedelta(hours=5))
    page = visit(link(server, blue))
    expect(page.locator("#clock")).to_contain_text("4 h")
    press(page, "Standing orders")
    press(page, "Add an order")
    page.get_by_label("Near").check()
    page.get_by_label("vehicle").check()
    page.get_by_label("Within").fill("11")
    page.select_option("[name=otherwise]", "RESPONSE_DECLINE")
    press(page, "Save")
    expect(page.locator("dialog")).to_have_count(0)
    assert list(blue.standing_orders()) == [
        StandingOrder(
            response="RESPONSE_REACT", pieces=["near"], target_roles=["vehicle"], within=11
        ),
        StandingOrder(response="RESPONSE_DECLINE"),
    ]
    run_the_gauntlet(red)
    expect(page.locator("#log")).to_contain_text("blue (orders): fire piece=near")


def test_hot_seat_hands_the_table_to_whoever_is_asked(visit, server, client):
    red, blue = ambush(client, title="<img src=x>")
    page = visit(link(server, red, blue))
    expect(page.locator("#heading")).to_contain_text("You are Red")
    run_the_gauntlet(red)
    expect(page.locator(IDLE)).to_contain_text("Snap-fire")
    expect(page.locator("#heading")).to_contain_text("You are Blue")
    expect(page.locator("header strong")).to_have_text("<img src=x>")
    page.goto(f"{server.http_url}/#game={red.id}&token=wrong")
    expect(page.locator(".page .problem")).to_contain_text("valid token")


def test_hot_seat_hides_the_table_while_a_side_with_secrets_changes_places(visit, server, client):
    created = client.create_game(text=HIDDEN, seed=1)
    red, blue = (client.game(created.game.id, created.tokens[seat]) for seat in ("red", "blue"))
    take_defaults(red)
    page = visit(link(server, red, blue))
    expect(page.locator('[data-piece="far.1"]')).to_be_visible()
    take_defaults(blue)
    expect(page.locator("#decision")).to_contain_text("Pass the screen to Red")
    expect(page.locator("#table")).to_be_hidden()
    press(page, "Ready")
    expect(page.locator('[data-piece="runner.1"]')).to_be_visible()
    assert "Far" not in page.locator("#app").text_content()


def test_the_page_reconnects_after_a_restart_with_no_gap_or_repeat(visit, tmp_path):
    def serve(http):
        return serving_in_thread(
            Settings(listen="127.0.0.1:0", http=http, store=str(tmp_path / "games.sqlite"))
        )

    with serve("127.0.0.1:0") as first, Client(first.address) as client:
        red, blue = ambush(client)
        blue.set_standing_orders([])
        page = visit(link(first, blue))
        expect(page.locator("#decision")).to_contain_text("Waiting for Red")
    address = urlsplit(first.http_url)
    with socket.socket() as placeholder:
        # Keeps the port from other tests while no server is on it.
        placeholder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        placeholder.bind((address.hostname, address.port))
        expect(page.locator("#connection")).to_contain_text("Reconnecting")
        with serve("127.0.0.1:0") as elsewhere, Client(elsewhere.address) as client:
            run_the_gauntlet(client.game(red.id, red.token))
        with serve(address.netloc):
            expect(page.locator(IDLE)).to_contain_text("Snap-fire")
            expect(page.locator("#connection")).to_be_empty()
            assert page.locator("#log").inner_text().count("sets orders") == 1
