"""A fresh Prefect server."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import httpx2

from e2e.parts.processes import SERVERS, free_port, listening


@dataclass
class Prefect:
    url: str
    """Of the API, which the description leaves out."""

    @property
    def description(self) -> str:
        return f"{self.url}/openapi.json"

    def api(self) -> httpx2.Client:
        """The API itself, to set a test up and to check what it did."""
        return httpx2.Client(base_url=self.url, trust_env=False, timeout=60)


@contextmanager
def prefect() -> Iterator[Prefect]:
    with tempfile.TemporaryDirectory() as home:
        port = free_port()
        env = {
            "HOME": home,
            "PREFECT_HOME": home,
            "PREFECT_SERVER_ANALYTICS_ENABLED": "false",
            "PREFECT_SERVER_UI_ENABLED": "false",
            "DO_NOT_TRACK": "1",
        }
        # Its background services would schedule runs and mark them late, under a test's feet.
        start = ["server", "start", "--host", "127.0.0.1", "--port", str(port), "--no-services"]
        with listening([SERVERS / "prefect", *start], port, env):
            yield Prefect(f"http://127.0.0.1:{port}/api")
