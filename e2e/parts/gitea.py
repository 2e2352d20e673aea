"""A fresh Gitea."""

import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import httpx2

from e2e.parts.processes import PROGRAMS, Command, free_port, listening, unprivileged

PASSWORD = "correct-horse-battery-1"
SETTINGS = """
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = {port}
ROOT_URL = http://127.0.0.1:{port}/
DISABLE_SSH = true
OFFLINE_MODE = true
[database]
DB_TYPE = sqlite3
SQLITE_JOURNAL_MODE = WAL
[security]
INSTALL_LOCK = true
[log]
LEVEL = error
[cron.update_checker]
ENABLED = false
"""


@dataclass
class Gitea:
    url: str
    command: Command
    env: dict[str, str]

    @property
    def description(self) -> str:
        return f"{self.url}/swagger.v1.json"

    def run(self, *arguments: str) -> str:
        done = subprocess.run([*self.command, *arguments], env=self.env, capture_output=True, check=True)
        return done.stdout.decode().strip()

    def add_user(self, name: str) -> str:
        """Gives the new user's token."""
        details = ["--password", PASSWORD, "--email", f"{name}@example.com", "--must-change-password=false"]
        self.run("admin", "user", "create", "--username", name, *details)
        return self.run("admin", "user", "generate-access-token", "-u", name, "--scopes", "all", "--raw")

    def api(self, token: str) -> httpx2.Client:
        """The API itself, to set a test up and to check what it did."""
        headers = {"Authorization": f"token {token}"}
        return httpx2.Client(base_url=f"{self.url}/api/v1", headers=headers, trust_env=False, timeout=60)


@contextmanager
def gitea() -> Iterator[Gitea]:
    with tempfile.TemporaryDirectory() as home:
        port, settings = free_port(), Path(home, "app.ini")
        settings.write_text(SETTINGS.format(port=port))
        settings.chmod(0o666)
        Path(home).chmod(0o777)
        command = unprivileged([PROGRAMS / "gitea", "--work-path", home, "--config", settings])
        env = {"HOME": home, "USER": "nobody", "PATH": f"{PROGRAMS}:/usr/local/bin:/usr/bin:/bin"}
        server = Gitea(f"http://127.0.0.1:{port}", command, env)
        server.run("migrate")
        with listening([*command, "web"], port, env):
            yield server
