"""A fresh PostgreSQL. As a program, it runs a command with the server's URL in FOOTBRIDGE_TEST_POSTGRES."""

import os
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from e2e.parts.processes import PROGRAMS, free_port, listening, unprivileged


@dataclass
class Postgres:
    folder: Path
    port: int

    @property
    def url(self) -> str:
        return f"postgres://postgres@127.0.0.1:{self.port}"

    @contextmanager
    def running(self) -> Iterator[None]:
        settings = ["-p", str(self.port), "-h", "127.0.0.1", "-k", "", "-c", "log_min_messages=panic"]
        command = unprivileged([PROGRAMS / "postgres", "-D", self.folder, *settings])
        with listening(command, self.port) as process:
            while subprocess.run([PROGRAMS / "pg_isready", "-q", "-d", self.url]).returncode:
                time.sleep(0.05)
            try:
                yield
            finally:
                process.send_signal(signal.SIGINT)  # It would otherwise wait for its clients.

    def new_database(self) -> str:
        name = f"test_{time.monotonic_ns()}"
        subprocess.run([PROGRAMS / "psql", "-q", self.url, "-c", f"CREATE DATABASE {name}"], check=True)
        return f"{self.url}/{name}"


@contextmanager
def postgres() -> Iterator[Postgres]:
    """Not yet running."""
    with tempfile.TemporaryDirectory() as home:
        Path(home).chmod(0o777)
        server = Postgres(Path(home, "data"), free_port())
        initdb = [
            str(PROGRAMS / "initdb"),
            "-D",
            str(server.folder),
            "-U",
            "postgres",
            "-A",
            "trust",
            "-E",
            "UTF8",
        ]
        subprocess.run(unprivileged([*initdb, "--locale=C"]), check=True, stdout=subprocess.DEVNULL, cwd=home)
        yield server


if __name__ == "__main__":
    with postgres() as database, database.running():
        sys.exit(subprocess.call(sys.argv[1:], env=os.environ | {"FOOTBRIDGE_TEST_POSTGRES": database.url}))
