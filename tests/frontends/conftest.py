import pytest

from enfilade_service import Client, Settings, serving_in_thread


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    store = tmp_path_factory.mktemp("store") / "games.sqlite"
    with serving_in_thread(
        Settings(listen="127.0.0.1:0", http="127.0.0.1:0", store=str(store))
    ) as running:
        yield running


@pytest.fixture(scope="module")
def client(server):
    with Client(server.address, retry_seconds=60) as connected:
        yield connected
