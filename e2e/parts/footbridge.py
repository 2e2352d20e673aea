"""Footbridge's binary, and the official MCP client in front of it."""

import json
import os
import subprocess
from collections.abc import AsyncIterator, Iterator, Mapping, Sequence
from contextlib import asynccontextmanager, contextmanager
from dataclasses import dataclass, field
from typing import Any

from mcp import Client, StdioServerParameters
from mcp.client.oauth import BearerAuth
from mcp_types import CallToolResult, ElicitRequestParams, ElicitResult, TextContent

from e2e.parts.processes import ROOT, ended

BINARY = os.environ.get("FOOTBRIDGE_BINARY", str(ROOT / "target/debug/footbridge"))


@dataclass
class Server:
    url: str
    token: str
    pid: int
    link: str
    """Into the console, for its first admin."""
    data: str
    """The folder of the demo's store."""


@dataclass
class User:
    """The person behind a client, who reads each question and gives the same answer."""

    approves: bool = True
    questions: list[str] = field(default_factory=list)

    async def answer(self, context: object, params: ElicitRequestParams) -> ElicitResult:
        self.questions.append(params.message)
        return ElicitResult(action="accept", content={"approve": self.approves})


def report(
    *arguments: str, env: Mapping[str, str] | None = None, secret: str = "", binary: str = BINARY
) -> Any:
    command = [binary, *arguments, "--json"]
    return json.loads(subprocess.check_output(command, env=env or {}, input=secret.encode()))


@contextmanager
def served(
    arguments: Sequence[str], env: Mapping[str, str] | None = None, port: int = 0, binary: str = BINARY
) -> Iterator[Server]:
    """With a port, the server's address is its own, whatever public one it prints."""
    command = [binary, *arguments, "--listen", f"127.0.0.1:{port}", "--json"]
    with ended(subprocess.Popen(command, env=env or {}, stdout=subprocess.PIPE)) as process:
        assert process.stdout
        printed = json.loads(process.stdout.readline())
        link = printed.get("first_admin") or printed.get("console") or ""
        url = f"http://127.0.0.1:{port}" if port else printed["url"]
        yield Server(url, printed.get("token") or "", process.pid, link, printed.get("data") or "")


@asynccontextmanager
async def connected(
    arguments: Sequence[str],
    env: Mapping[str, str] | None = None,
    user: User | None = None,
    transport: str = "stdio",
    mode: str = "auto",
) -> AsyncIterator[Client]:
    ask = user.answer if user else None
    if transport == "stdio":
        process = StdioServerParameters(command=BINARY, args=list(arguments), env=dict(env or {}))
        async with Client(process, mode=mode, elicitation_callback=ask) as client:
            yield client
    else:
        with served(arguments, env) as server:
            auth = BearerAuth(server.token)
            async with Client(server.url, mode=mode, elicitation_callback=ask, auth=auth) as client:
                yield client


def texts(result: CallToolResult) -> list[str]:
    return [block.text for block in result.content if isinstance(block, TextContent)]


async def call(client: Client, tool: str, /, **arguments: object) -> Any:
    """The answer of a call that must succeed."""
    result = await client.call_tool(tool, arguments)
    assert not result.is_error, texts(result)
    return json.loads(texts(result)[0])
