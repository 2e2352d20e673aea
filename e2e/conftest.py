import pytest

from e2e.parts.gitea import gitea as start_gitea
from e2e.parts.library import library as start_library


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
