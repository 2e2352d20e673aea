"""A fresh Jupyter Server."""

import secrets
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import httpx2

from e2e.parts.processes import SERVERS, free_port, listening


@dataclass
class Jupyter:
    url: str
    token: str
    files: Path
    """The folder that it serves."""
    pid: int

    def kernel_processes(self) -> set[str]:
        """The ids of its child processes."""
        lists = Path(f"/proc/{self.pid}/task").glob("*/children")
        return {child for children in lists for child in children.read_text().split()}

    def api(self) -> httpx2.Client:
        """The API itself, to set a test up and to check what it did."""
        headers = {"Authorization": f"token {self.token}"}
        return httpx2.Client(base_url=f"{self.url}/api", headers=headers, trust_env=False, timeout=60)


@contextmanager
def jupyter() -> Iterator[Jupyter]:
    with tempfile.TemporaryDirectory() as home:
        port = free_port()
        token = secrets.token_hex(16)
        files = Path(home, "files")
        files.mkdir()
        settings = [
            f"--port={port}",
            "--ip=127.0.0.1",
            "--no-browser",
            "--allow-root",
            "--log-level=ERROR",
            f"--ServerApp.root_dir={files}",
        ]
        env = {"HOME": home, "PATH": str(SERVERS), "JUPYTER_TOKEN": token}
        with listening([SERVERS / "jupyter-server", *settings], port, env) as process:
            yield Jupyter(f"http://127.0.0.1:{port}", token, files, process.pid)
