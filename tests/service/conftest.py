import shutil

import pytest

from enfilade_service.cli import main
from enfilade_service.logs import configure_logs
from tests.service.servers import Postgres, connected


@pytest.fixture(autouse=True)
def quiet_logs():
    configure_logs("error")


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    with connected(tmp_path_factory.mktemp("store") / "games.sqlite") as client:
        yield client


@pytest.fixture(scope="session")
def postgres():
    cluster = Postgres()
    cluster.start()
    yield cluster
    cluster.stop()
    shutil.rmtree(cluster.folder)


@pytest.fixture(params=["sqlite", "postgres"])
def store_address(request, tmp_path):
    if request.param == "sqlite":
        return str(tmp_path / "games.sqlite")
    return request.getfixturevalue("postgres").new_database()


@pytest.fixture
def enfilade(capsys):
    """Runs the command line, and gives its exit code, output and complaints."""

    def run(*arguments):
        capsys.readouterr()
        with pytest.raises(SystemExit) as exited:
            main([str(argument) for argument in arguments])
        return exited.value.code, *capsys.readouterr()

    return run
