"""Footbridge, and its peers from scripts/install-peers, each in front of the same API."""

import json
import os
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import httpx2

from bench.load import JSON, Target, message, stateless
from e2e.parts.footbridge import BINARY, report, served
from e2e.parts.processes import PARTS, PROGRAMS, Command, free_port, listening

HOME = PARTS / "peers"
FASTMCP = """
import json, sys, httpx2, fastmcp
source, api, port = sys.argv[1:]
client = httpx2.AsyncClient(base_url=api, trust_env=False)
server = fastmcp.FastMCP.from_openapi(json.load(open(source)), client, validate_output=False)
server.run("http", port=int(port), json_response=True, stateless_http=True,
    show_banner=False, log_level="error")
"""
QUIET = {"RUST_LOG": "error", "FASTMCP_CHECK_FOR_UPDATES": "off"}
# Each is given a description's file, the API's address and a port.
PEERS: dict[str, Callable[[str, str, str], Command]] = {
    "rmcp-openapi": lambda source, api, port: [
        HOME / "bin/rmcp-openapi-server",
        source,
        "--base-url",
        api,
        "--port",
        port,
    ],
    "ivotoby": lambda source, api, port: [
        *(PROGRAMS / "node", HOME / "node_modules/.bin/openapi-mcp-server"),
        *("-s", source, "-u", api, "-t", "http", "--host", "127.0.0.1", "-p", port),
    ],
    "FastMCP": lambda source, api, port: [HOME / "venv/bin/python", "-c", FASTMCP, source, api, port],
}


@contextmanager
def peer(name: str, source: Path, api: str) -> Iterator[tuple[Target, list[str]]]:
    """From when it has listed its tools, which it gives too."""
    port = free_port()
    quiet = ["sh", "-c", 'exec "$@" 2>/dev/null', "sh", *PEERS[name](str(source), api, str(port))]
    url, version = f"http://127.0.0.1:{port}/mcp", "2025-06-18"
    with (
        listening(quiet, port, {"PATH": os.defpath} | QUIET) as process,
        httpx2.Client(headers=JSON, trust_env=False, timeout=120, verify=False) as client,
    ):

        def start_session() -> dict[str, str]:
            hello = message(
                "initialize",
                protocolVersion=version,
                capabilities={},
                clientInfo={"name": "bench", "version": "1"},
            )
            session = client.post(url, content=hello).headers.get("mcp-session-id")
            headers = (
                JSON | {"MCP-Protocol-Version": version} | ({"Mcp-Session-Id": session} if session else {})
            )
            client.post(url, json={"jsonrpc": "2.0", "method": "notifications/initialized"}, headers=headers)
            return headers

        headers = start_session()
        listed = client.post(url, content=message("tools/list"), headers=headers).text
        tools = [
            tool["name"]
            for tool in json.JSONDecoder().raw_decode(listed, listed.index("{"))[0]["result"]["tools"]
        ]
        call = message(
            "tools/call",
            name=next((tool for tool in tools if "records" in tool), ""),
            arguments={"state": "open"},
        )
        yield (
            Target(process.pid, url, headers, call, True, start_session if name == "ivotoby" else None),
            tools,
        )


@contextmanager
def footbridge(
    source: Path, api: str, prepare: Callable[[dict[str, str]], object] = len, binary: str = BINARY
) -> Iterator[Target]:
    """`serve` on SQLite, with a token, a credential, a hidden field and the log. `prepare` gets the store."""
    with tempfile.TemporaryDirectory() as folder:
        store = {"FOOTBRIDGE_DATA": folder}
        run = partial(report, env=store, binary=binary)
        run("import", "app", str(source), "--all", "--tools", "list", "--base-url", api)
        run("action", "app", "list_records", "--hide", "email")
        run("credential", "set", "app", secret="a-key-for-the-benchmark-0123456789")
        run("publish", "app")
        run("user", "add", "ann")
        token = run("token", "create", "ann")["token"]
        prepare(store)
        with served(["serve", "--rate-limit", "100000000"], store, binary=binary) as server:
            yield stateless(
                server.pid, f"{server.url}/mcp/app", "list_records", {"Authorization": f"Bearer {token}"}
            )
