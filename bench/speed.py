"""CPU for one call beside nginx as a plain proxy, and start to first tool list for GitHub's description."""

import json
import os
import re
import subprocess
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path
from statistics import median

from e2e.parts.footbridge import BINARY, served
from e2e.parts.nginx import nginx, proxy
from e2e.parts.processes import PARTS, PROGRAMS, ended

META = {
    "io.modelcontextprotocol/protocolVersion": "2026-07-28",
    "io.modelcontextprotocol/clientCapabilities": {},
}
LAST = "the-last-record"


def message(method: str, **params: object) -> str:
    return json.dumps({"jsonrpc": "2.0", "id": 1, "method": method, "params": params | {"_meta": META}})


def records(size: int) -> str:
    """A list of about this many bytes."""
    record = {"state": "open", "body": "Lorem ipsum dolor sit amet. " * 8, "score": 0.25, "locked": False}
    user = {"id": 7, "login": "ann", "url": "https://example.com/users/ann"}
    titles = [f"Record {number}" for number in range(size // 400 - 1)] + [LAST]
    items = [{"id": at, "title": title, "user": user} | record for at, title in enumerate(titles)]
    return json.dumps(items, separators=(",", ":"))


def cpu_seconds(pid: int) -> float:
    user, system = Path(f"/proc/{pid}/stat").read_text().rsplit(")", 1)[1].split()[11:13]
    return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")


def cpu_a_call(pid: int, url: str, headers: Sequence[str] = (), body: Sequence[str] = ()) -> float:
    """In microseconds, as the median of three rounds."""
    wrk = [str(PROGRAMS / "wrk"), "-t1", "-c32", "-d3s", "-s", str(Path(__file__).parent / "load.lua")]
    rounds = []
    for _ in range(3):
        before = cpu_seconds(pid)
        output = subprocess.check_output([*wrk, *(f"-H{one}" for one in headers), url, "--", LAST, *body])
        result = json.loads(output.splitlines()[-1])
        if result["failed"]:
            raise RuntimeError(f"{result['failed']} of {result['calls']} answers from {url} were wrong")
        rounds.append((cpu_seconds(pid) - before) / result["calls"] * 1e6)
    return float(median(rounds))


def compare_calls(size: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "records").write_text(records(size))
        source = Path(folder, "api.json")
        source.write_text(json.dumps({"openapi": "3.1.0", "paths": {"/records": {"get": {}}}}))
        with nginx(f"root {folder};") as (api, _), proxy(api) as (front, pid):
            plain = cpu_a_call(pid, f"{front}/records")
            with served(["run", str(source), "--base-url", api, "--rate-limit", "0"]) as server:
                headers = [
                    f"Authorization: Bearer {server.token}",
                    "Content-Type: application/json",
                    "Accept: application/json, text/event-stream",
                    "MCP-Protocol-Version: 2026-07-28",
                    "Mcp-Method: tools/call",
                    "Mcp-Name: list_records",
                ]
                call = message("tools/call", name="list_records", arguments={})
                ours = cpu_a_call(server.pid, server.url, headers, [call])
    print(f"CPU a call, {size // 1000} KB: {ours:.0f} µs; nginx {plain:.0f} µs; {ours / plain:.1f} times")


def start_up(*flags: str) -> None:
    with tempfile.NamedTemporaryFile("w") as source:
        description = PARTS / "npm/node_modules/@octokit/openapi/generated/api.github.com.json"
        json.dump(json.loads(description.read_text()), source, separators=(",", ":"))
        source.flush()
        command = [BINARY, "run", source.name, "--base-url", "http://127.0.0.1:9", *flags]
        times, pipe = [], subprocess.PIPE
        for _ in range(7):
            start = time.perf_counter()
            with ended(
                subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL)
            ) as process:
                assert process.stdin and process.stdout
                process.stdin.write(message("tools/list").encode() + b"\n")
                process.stdin.flush()
                line = process.stdout.readline()
                times.append(time.perf_counter() - start)
                peak = int(re.findall(r"VmHWM:\s*(\d+)", Path(f"/proc/{process.pid}/status").read_text())[0])
    tools = len(json.loads(line)["result"]["tools"])
    print(f"GitHub {' '.join(flags)}: {tools} tools in {median(times) * 1000:.0f} ms and {peak // 1024} MB")


if __name__ == "__main__":
    compare_calls(2_000)
    compare_calls(200_000)
    start_up()
    start_up("--all")
    start_up("--all", "--tools", "list", "--delete", "ask")
