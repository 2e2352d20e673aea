"""Those who use the binary: the operator at the command line, a person at the console, an MCP client."""

import json
import re
import shlex
import subprocess
from dataclasses import dataclass, field
from http.client import HTTPConnection
from pathlib import Path
from typing import Any
from urllib.parse import parse_qsl, urlencode, urlsplit

PUBLIC_URL = "http://footbridge.test"
PASSWORD = "a long enough password"
PROTOCOL = "2026-07-28"


@dataclass
class Operator:
    binary: Path
    env: dict[str, str]

    def run(self, line: str, stdin: str = "", code: int = 0) -> str:
        command = [str(self.binary), *shlex.split(line)]
        done = subprocess.run(command, env=self.env, input=stdin, capture_output=True, text=True)
        if done.returncode != code:
            raise RuntimeError(f"{line} ended with {done.returncode}: {done.stdout}{done.stderr}")
        return done.stdout

    def report(self, line: str, code: int = 0) -> Any:
        return json.loads(self.run(f"{line} --json", code=code))

    def start(self, line: str) -> subprocess.Popen[bytes]:
        command = [str(self.binary), *shlex.split(line), "--json"]
        return subprocess.Popen(command, env=self.env, stdout=subprocess.PIPE)


@dataclass
class Page:
    text: str
    location: str
    cookie: str

    def value(self, name: str) -> str:
        return first(f'name="{name}" value="([^"]*)"', self.text)

    def redirected_with(self, name: str) -> str:
        return dict(parse_qsl(urlsplit(self.location).query))[name]


def first(pattern: str, text: str) -> str:
    found = re.search(pattern, text)
    if not found:
        raise RuntimeError(f"{pattern} is not in {text}")
    return found[1]


def link_in(text: str) -> str:
    """Gives the path of the first link."""
    return first(r"http://[\w.:]+(/[\w/-]+)", text)


def send(port: int, path: str, body: str | None, headers: dict[str, str], status: int = 0) -> Page:
    """Without a `status`, any success or redirect will do."""
    connection = HTTPConnection("127.0.0.1", port)
    connection.request("GET" if body is None else "POST", path, body, headers)
    response = connection.getresponse()
    text = response.read().decode()
    if response.status >= 400 and response.status != status:
        raise RuntimeError(f"{path} gave {response.status}: {text}")
    cookie = response.getheader("set-cookie", "").split(";")[0]
    return Page(text, response.getheader("location", ""), cookie)


@dataclass
class Visitor:
    port: int
    cookie: str = ""
    csrf: str = ""

    def get(self, path: str) -> Page:
        return send(self.port, path, None, {"cookie": self.cookie})

    def post(self, path: str, status: int = 0, **fields: str) -> Page:
        headers = {"cookie": self.cookie, "content-type": "application/x-www-form-urlencoded"}
        return send(self.port, path, urlencode({"csrf": self.csrf, **fields}), headers, status)

    def join(self, link: str, name: str = "") -> "Visitor":
        self.cookie = self.post(link_in(link), name=name, password=PASSWORD).cookie
        self.csrf = self.get("/account").value("csrf")
        return self

    def answer(self, approval: str, answer: str) -> None:
        self.post(approval, serial=self.get(approval).value("serial"), answer=answer)


@dataclass
class Client:
    port: int
    address: str
    """What follows /mcp/."""
    token: str
    capabilities: dict[str, object] = field(default_factory=dict)

    def call(self, tool: str, arguments: dict[str, object], **more: object) -> Any:
        meta = {
            "io.modelcontextprotocol/protocolVersion": PROTOCOL,
            "io.modelcontextprotocol/clientCapabilities": self.capabilities,
        }
        params = {"name": tool, "arguments": arguments, "_meta": meta, **more}
        headers = {
            "authorization": f"Bearer {self.token}",
            "accept": "application/json, text/event-stream",
            "content-type": "application/json",
            "mcp-protocol-version": PROTOCOL,
            "mcp-method": "tools/call",
            "mcp-name": tool,
        }
        body = json.dumps({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params})
        return json.loads(send(self.port, f"/mcp/{self.address}", body, headers).text)["result"]

    def approval_for(self, tool: str, arguments: dict[str, object]) -> str:
        """Makes a call that must wait, and gives the path of its page."""
        return link_in(self.call(tool, arguments)["content"][0]["text"])
