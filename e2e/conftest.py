import pytest

from e2e.parts.browser import chromium
from e2e.parts.console import Person
from e2e.parts.gitea import gitea as start_gitea
from e2e.parts.library import library as start_library
from e2e.parts.postgres import postgres as start_postgres


@pytest.fixture(scope="session")
def anyio_backend():
    return "asyncio"


@pytest.fixture(scope="session")
def gitea():
    with start_gitea() as server:
        yield server


@pytest.fixture(scope="session")
def library():
    with start_library() as url:
        yield url


@pytest.fixture(scope="session")
def postgres():
    with start_postgres() as server, server.running():
        yield server


@pytest.fixture(params=["sqlite", "postgres"])
def store(request, tmp_path):
    """The variables that name a new store."""
    url = request.getfixturevalue("postgres").new_database() if request.param == "postgres" else ""
    return {"FOOTBRIDGE_DATA": str(tmp_path / "data"), "FOOTBRIDGE_DATABASE_URL": url}


@pytest.fixture
def people():
    """Makes people with a browser each. None may meet a console error, or a serious finding from axe."""
    with chromium() as browser:
        everyone = []

        def make():
            everyone.append(Person(browser))
            return everyone[-1]

        yield make
        assert [fault for person in everyone for fault in person.faults] == []
