import csv
import json
import os
import pty
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest

from enfilade_engine import get_bot, new_game, parse_scenario, play_out
from enfilade_replays import read_replay, verify
from enfilade_service.batches import Batch, recreate_game, run_batch


def figures(simulate, arguments, code=0):
    status, out, err = simulate(f"{arguments} --json")
    assert status == code, err
    found = json.loads(out)
    del found["seconds"]
    return found


def files(folder):
    return {path.name: path.read_bytes() for path in Path(folder).iterdir()}


def rows(name):
    with open(name, newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def skirmish():
    return parse_scenario(Path("skirmish.toml").read_text())


def test_the_figures_are_those_of_the_games_played_one_by_one(simulate):
    games = [play_out(new_game(skirmish(), seed), get_bot("random")) for seed in range(5, 17)]
    found = figures(simulate, "--games 12 --seed 5 --workers 1")
    winners = [game.result.winners for game in games]
    assert found["games"] == 12
    assert found["commands"] == sum(game.version - 2 for game in games)
    assert found["wins"] == [winners.count(("red",)), winners.count(("blue",))]
    assert found["draws"] == winners.count(())
    assert found["win_rates"][0]["value"] == pytest.approx(found["wins"][0] / 12)
    assert found["turns"]["value"] == pytest.approx(sum(game.state.turn for game in games) / 12)
    fallen = sum(bool(g.state.pieces[p].removed) for g in games for p in ("owls.1", "owls.2"))
    assert fallen
    assert found["losses"][1]["lost"]["value"] == pytest.approx(fallen / 12)
    assert sum(found["losses"][1]["causes"].values()) == pytest.approx(fallen / 12)


def test_any_number_of_processes_gives_the_same_figures_and_files(simulate):
    alone = figures(simulate, "--games 7 --bots tactical,random --workers 1 --out one")
    assert figures(simulate, "--games 7 --bots tactical,random --workers 2 --out two") == alone
    assert len(files("one")) == 7
    assert files("two") == files("one")


def test_the_files_do_not_depend_on_hash_order(simulate):
    figures(simulate, "--bots tactical --out here")
    program = [sys.executable, "-m", "enfilade_service", "simulate", "skirmish.toml"]
    environment = os.environ | {"PYTHONHASHSEED": "77", "PYTHONPATH": os.pathsep.join(sys.path)}
    subprocess.run([*program, "--bots", "tactical", "--out", "there"], env=environment, check=True)
    assert files("there") == files("here")


def test_a_dask_cluster_of_any_size_gives_the_same_figures_and_files(simulate):
    from distributed import LocalCluster

    alone = figures(simulate, "--games 6 --workers 1 --out alone")
    with LocalCluster(
        n_workers=1,
        processes=False,
        threads_per_worker=1,
        protocol="tcp://",
        host="127.0.0.1",
        dashboard_address=None,
        scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
        memory_limit=None,
    ) as cluster:
        assert cluster.scheduler_address.startswith("tcp://127.0.0.1:")
        for size in (1, 2):
            cluster.scale(size)
            cluster.wait_for_workers(size)
            arguments = f"--games 6 --scheduler {cluster.scheduler_address} --out on-{size}"
            assert figures(simulate, arguments) == alone
            assert files(f"on-{size}") == files("alone")


def test_a_game_is_recreated_from_its_number(simulate):
    figures(simulate, "--games 4 --seed 20 --workers 1 --out all")
    assert figures(simulate, "--games 4 --seed 20 --game 3 --out third")["games"] == 1
    assert files("third") == {"one-page-22.msgpack": files("all")["one-page-22.msgpack"]}
    again = recreate_game(Batch(skirmish(), games=4, seed=20), 3)
    assert again.state == read_replay("third/one-page-22.msgpack").state()


def test_a_variant_that_changes_nothing_differs_in_no_game(simulate):
    found = figures(simulate, "--games 8 --workers 1 --compare skirmish.toml")
    assert found["variant"]["wins"] == found["wins"]
    assert found["difference"]["turns"] == {"value": 0, "low": 0, "high": 0}
    assert found["difference"]["win_rates"][0]["value"] == 0


def test_a_house_rule_is_compared_on_the_same_seeds(simulate):
    rule = "weapons.assault-rifle.close_fire_points=30"
    found = figures(simulate, f"--games 10 --workers 1 --compare {rule} --out both")
    assert found["variant"] == figures(simulate, f"--games 10 --workers 1 --house-rule {rule}")
    turns = found["difference"]["turns"]
    assert turns["value"] == pytest.approx(
        found["variant"]["turns"]["value"] - found["turns"]["value"]
    )
    assert turns["high"] < 0
    assert {"one-page-1.msgpack", "one-page-1-variant.msgpack"} < set(files("both"))


def test_a_game_that_raises_is_saved_and_fails_the_run_but_not_the_others(simulate):
    found = figures(simulate, "--games 9 --workers 1 --bots bots.py:raising", code=1)
    failed = [failure["seed"] for failure in found["failures"]]
    assert 0 < len(failed) < 9
    assert sum(found["wins"]) + found["draws"] == 9 - len(failed)
    assert "the bot raised ZeroDivisionError" in found["failures"][0]["message"]
    assert set(files("failed-games")) == {f"one-page-{seed}.msgpack" for seed in failed}
    replay = read_replay(f"failed-games/one-page-{failed[0]}.msgpack")
    assert not verify(replay)
    assert replay.state().decisions_asked == 3


def test_a_process_that_dies_costs_only_its_own_game(simulate):
    raised = run_batch(Batch(skirmish(), games=9, bots=["bots.py:raising"]), workers=1)
    first = next(record.number for record in raised if record.failure)
    died = run_batch(Batch(skirmish(), games=first + 1, bots=["bots.py:dying"]), workers=2)
    assert "worker failed" in died[first - 1].failure.message
    assert [r for r in died if not r.failure] == [r for r in raised[: first + 1] if not r.failure]


def test_an_illegal_command_is_named_even_if_every_game_fails(simulate):
    status, out, err = simulate("--games 2 --workers 1 --bots bots.py:cheating --plot plot.svg")
    assert status == 1
    assert "Game 2 failed" in err
    assert "verb='win'" in err
    assert "Endings: none" in out


def test_the_table_the_csv_and_the_plot_keep_typed_text_as_text(simulate):
    status, out, _ = simulate(
        "--games 5 --workers 1 --csv all.csv --games-csv each.csv --plot plot.png"
    )
    assert status == 0
    assert out.startswith("[bold]$x^$: 5 games")
    assert "=SUM(A1) (red) loses" in out
    summary = {(row["measure"], row["subject"]): row for row in rows("all.csv")}
    assert summary["losses", "sum-a1"]["label"] == "'=SUM(A1) (red) loses"
    reds = [row["winners"] for row in rows("each.csv")].count("red")
    assert float(summary["win-rate", "red"]["value"]) == reds / 5
    assert Path("plot.png").read_bytes().startswith(b"\x89PNG")


def test_a_bot_may_be_a_function(simulate):
    records = run_batch(Batch(skirmish(), games=2, bots=[lambda s: s.decision.default]), workers=1)
    assert [(record.winners, record.reason) for record in records] == [((), "turn-limit")] * 2


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("--bots randon", "Did you mean 'random'"),
        ("--bots random,random,random", "one for each of red, blue"),
        ("--bots bots.py:absent", "has no function 'absent'"),
        ("--bots absent.py:idle", "Cannot load 'absent.py'"),
        ("--compare weapons.rifel.range=3", "Did you mean 'rifle'"),
        ("--compare skirmish.toml --compare one-page/starter", "one scenario at a time"),
        ("--house-rule nonsense", "NAME=VALUE"),
        ("--plot plot.txt", ".png"),
        ("--csv absent/all.csv --out played", "absent/all.csv"),
        ("--scheduler carrier-pigeon://127.0.0.1", "tcp://"),
    ],
)
def test_bad_input_is_named_before_any_game_is_played(simulate, arguments, cause):
    status, out, err = simulate(arguments)
    assert (status, out) == (2, "")
    assert cause in err
    assert not Path("played").exists()


def test_forked_workers_agree_with_one_and_a_terminal_is_shown_their_progress(simulate):
    """In a process of its own, since one with threads spawns its workers."""
    screen, terminal = pty.openpty()
    arguments = ["simulate", "skirmish.toml", "--games", "60", "--workers", "2", "--json"]
    with open("figures.json", "w") as out:
        process = subprocess.Popen(
            [sys.executable, "-m", "enfilade_service", *arguments],
            stdout=out,
            stderr=terminal,
            env={"PYTHONPATH": os.pathsep.join(sys.path), "TERM": "xterm", "COLUMNS": "80"},
        )
    os.close(terminal)
    shown = b""
    with open(screen, "rb", buffering=0) as reading, suppress(OSError):
        while more := reading.read(4096):
            shown += more
    assert process.wait() == 0
    assert (b"Playing" in shown, b" 1/60" in shown, b"60/60" in shown) == (True, True, True)
    found = json.loads(Path("figures.json").read_text())
    del found["seconds"]
    assert found == figures(simulate, "--games 60 --workers 1")
