"""Real servers on loopback, and ways to play on them."""

import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from itertools import count
from pathlib import Path

import pytest

from enfilade_service import Client, ServiceError, Settings, serving_in_thread

STARTER = "one-page/starter"
PATIENCE = 120


@contextmanager
def connected(store, **settings):
    with (
        serving_in_thread(Settings(listen="127.0.0.1:0", store=str(store), **settings)) as server,
        Client(server.address, retry_seconds=0) as client,
    ):
        client.server = server
        yield client


class ServerProcess:
    """`enfilade serve`, which a test may kill and start again at the same address."""

    def __init__(self, store, *arguments, stderr=subprocess.DEVNULL, environment=None):
        self.address, self._stderr = "127.0.0.1:0", stderr
        self._arguments = ["--store", str(store), *arguments]
        self._environment = (
            os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)} | (environment or {})
        )

    def start(self):
        program = [sys.executable, "-m", "enfilade_service", "serve", "--listen", self.address]
        # Another socket may hold the port for a moment between two lives of the server.
        for _ in range(20):
            self.process = subprocess.Popen(
                program + self._arguments,
                stdout=subprocess.PIPE,
                stderr=self._stderr,
                text=True,
                env=self._environment,
            )
            if banner := self.process.stdout.readline().split():
                self.address = banner[-1]
                return self
            self.kill()
        raise AssertionError("the server does not start")

    def kill(self):
        self.process.kill()
        self.process.wait()
        self.process.stdout.close()

    __enter__ = start

    def __exit__(self, *exception):
        self.kill()


class Postgres:
    """A cluster of our own. It will not run as root, so root lends it the `postgres` user."""

    def __init__(self):
        found = shutil.which("pg_ctl") or next(
            Path("/usr/lib/postgresql").glob("*/bin/pg_ctl"), None
        )
        if found is None:
            (pytest.fail if os.environ.get("CI") else pytest.skip)("PostgreSQL is not installed")
        self._programs, self._user = (
            Path(found).resolve().parent,
            "postgres" if os.geteuid() == 0 else None,
        )
        self.folder, self._numbers = Path(tempfile.mkdtemp(prefix="enfilade-pg-")), count()
        if self._user:
            shutil.chown(self.folder, self._user)
        self._run(
            "initdb",
            "-D",
            "data",
            "-U",
            "enfilade",
            "-A",
            "trust",
            "-E",
            "UTF8",
            "--no-locale",
            "-N",
        )
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]

    def start(self):
        options = f"-h 127.0.0.1 -p {self.port} -c unix_socket_directories=''"
        self._run(
            "pg_ctl", "start", "-w", "-t", str(PATIENCE), "-D", "data", "-l", "log", "-o", options
        )

    def stop(self):
        self._run("pg_ctl", "stop", "-w", "-D", "data", "-m", "immediate")

    def new_database(self):
        name = f"games{next(self._numbers)}"
        self._run("createdb", "-h", "127.0.0.1", "-p", str(self.port), "-U", "enfilade", name)
        return f"postgresql://enfilade@127.0.0.1:{self.port}/{name}"

    def _run(self, program, *arguments):
        command = [self._programs / program, *arguments]
        subprocess.run(
            command, cwd=self.folder, user=self._user, check=True, stdout=subprocess.DEVNULL
        )


def sandbox(client, scenario=STARTER, **options):
    """The game as each holder's token sees it."""
    created = client.create_game(scenario, **options)
    return {holder: client.game(created.game.id, token) for holder, token in created.tokens.items()}


def match(client, scenario=STARTER, **options):
    created = client.create_game(scenario, match=True, **options)
    claimed = {
        holder: client.claim_seat(created.game.id, key)
        for holder, key in sorted(created.invitations.items())
    }
    return claimed | {"spectator": client.game(created.game.id, created.tokens["spectator"])}


def awaited(holders):
    return holders[holders["spectator"].decision().seat]


def play_default(game, **options):
    decision = game.decision()
    return game.submit(decision.id, decision.default_command, **options)


def failure(action, *arguments, **options):
    with pytest.raises(ServiceError) as caught:
        action(*arguments, **options)
    return caught.value


def refusal(action, *arguments, **options):
    error = failure(action, *arguments, **options)
    return error.status.name, error.code


def eventually(condition):
    give_up = time.monotonic() + PATIENCE
    while not (outcome := condition()):
        assert time.monotonic() < give_up, "it never happened"
        time.sleep(0.02)
    return outcome
