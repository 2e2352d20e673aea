"""What each heavy input costs at one and at ten times its size, under a cap on memory.

Fails if ten times the input takes more than 15 times the CPU, or if heavy calls hold up another app's.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from statistics import median, quantiles

import httpx2

from bench.heavy_inputs import CALLS, OK, SOURCES, Call, compact, json_body, openapi
from bench.load import JSON, META, cpu_seconds, megabytes
from e2e.parts.footbridge import BINARY
from e2e.parts.processes import ended

GROWTH = 10
MAX_CPU_RATIO = 15
# All address space counts, also what is only reserved.
CAPPED = ["prlimit", f"--as={1 << 30}"]
# The least of several rounds is the one that other work on the machine disturbed least.
ROUNDS = 3
# A run that takes longer has missed by far, and is not waited for.
PATIENCE_SECONDS = 120
# More than the machine has cores, so that heavy calls could take every worker.
HEAVY_CLIENTS = (os.cpu_count() or 1) + 1
BUSY_SECONDS = 3
# With every core busy, a quick call waits its turn in the scheduler, but never for a whole heavy call.
MAX_LATENCY_RATIO = 20


class MissError(Exception):
    """The binary crashed, hung or gave a wrong result."""


@dataclass
class Cost:
    seconds: float
    peak_megabytes: float
    input_bytes: int

    def __str__(self) -> str:
        return f"{self.input_bytes // 1000} KB, {self.seconds * 1000:.1f} ms, {self.peak_megabytes:.0f} MB"


@contextmanager
def api(answers: dict[str, str]) -> Iterator[str]:
    """Answers a POST to /NAME/things with the answer of that name."""

    class Handler(BaseHTTPRequestHandler):
        protocol_version = "HTTP/1.1"
        disable_nagle_algorithm = True

        def do_POST(self) -> None:
            self.rfile.read(int(self.headers["Content-Length"]))
            answer = answers[self.path.split("/")[1]].encode()
            self.send_response(200)
            self.send_header("Content-Type", "application/json")
            self.send_header("Content-Length", str(len(answer)))
            self.end_headers()
            self.wfile.write(answer)

        def log_message(self, format: str, *args: object) -> None:
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


class Caller:
    """Makes one app's call, again and again, on a connection of its own."""

    def __init__(self, url: str, token: str, call: Call) -> None:
        params = {"name": "update_thing", "arguments": {"value": call.value}, "_meta": META}
        protocol = {"MCP-Protocol-Version": "2026-07-28", "Mcp-Method": "tools/call"}
        headers = JSON | protocol | {"Mcp-Name": "update_thing", "Authorization": f"Bearer {token}"}
        self.url = url
        self.expected = call.expected
        self.body = compact({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params})
        self.client = httpx2.Client(headers=headers, trust_env=False, timeout=PATIENCE_SECONDS)

    def call(self) -> float:
        """Gives the seconds that it took."""
        start = time.perf_counter()
        try:
            result = self.client.post(self.url, content=self.body).text
        except httpx2.TransportError as error:
            raise MissError(f"no result: {error!r}") from error
        if self.expected not in result:
            raise MissError(f"the result lacks {self.expected!r}: {result[:300]}")
        return time.perf_counter() - start


@contextmanager
def serving(binary: str, calls: dict[str, Call]) -> Iterator[tuple[int, Callable[[str], Caller]]]:
    """One `serve`, with an app for each call. Gives its process id, and a way to call each app."""
    answers = {name: call.answer for name, call in calls.items()}
    with tempfile.TemporaryDirectory() as folder, api(answers) as address:
        store = {"FOOTBRIDGE_DATA": folder, "PATH": os.defpath}

        def run(*arguments: str, given: str = "") -> str:
            return subprocess.check_output([binary, *arguments, "--json"], env=store, input=given, text=True)

        for name, call in calls.items():
            body = json_body({"type": "object", "properties": {"value": call.schema}})
            operation = {"operationId": "update_thing", "requestBody": body, "responses": OK}
            source = openapi({"/things": {"post": operation}})
            run("import", name, "-", "--base-url", f"{address}/{name}", given=source)
            run("action", name, "update_thing", "--level", "read")
            run("publish", name)
        run("user", "add", "ann")
        token = json.loads(run("token", "create", "ann"))["token"]
        command = [*CAPPED, binary, "serve", "--listen", "127.0.0.1:0", "--rate-limit", "1000000", "--json"]
        started = subprocess.Popen(command, env=store, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
        with ended(started) as process:
            assert process.stdout
            url = json.loads(process.stdout.readline())["url"]
            yield process.pid, lambda name: Caller(f"{url}/mcp/{name}", token, calls[name])


def cost_of_call(binary: str, call: Call) -> Cost:
    with serving(binary, {"heavy": call}) as (pid, caller_of):
        caller = caller_of("heavy")

        def one_round() -> float:
            before = cpu_seconds(pid)
            caller.call()
            time.sleep(0.3)  # For work that follows the result, such as writing the log.
            return cpu_seconds(pid) - before

        seconds = min(one_round() for _ in range(ROUNDS))
        return Cost(seconds, megabytes(pid, "VmHWM"), len(caller.body) + len(call.answer))


def run_capped(command: list[str]) -> tuple[float, float]:
    """Gives the seconds of CPU, and the peak megabytes, which Linux starts at this process's own."""
    limited = [*CAPPED, f"--cpu={PATIENCE_SECONDS}", *command]
    with subprocess.Popen(limited, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise MissError(f"{command[1]} ended with status {os.waitstatus_to_exitcode(status)}")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def cost_of_source(binary: str, source: str) -> Cost:
    """Of looking at it, importing it with every action on, and publishing that."""

    def one_round() -> Cost:
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "source")
            path.write_text(source)
            address = ["--base-url", "http://127.0.0.1:9"]
            runs = [
                run_capped([binary, "inspect", str(path), *address]),
                run_capped([binary, "import", "app", str(path), "--all", *address, "--data", folder]),
                run_capped([binary, "publish", "app", "--data", folder]),
            ]
        return Cost(sum(seconds for seconds, _ in runs), max(peak for _, peak in runs), len(source))

    return min((one_round() for _ in range(ROUNDS)), key=lambda cost: cost.seconds)


def growth(binary: str, row: str) -> tuple[bool, str]:
    if row in CALLS:
        make_call, size = CALLS[row]
        small, large = (cost_of_call(binary, make_call(size * times)) for times in (1, GROWTH))
    else:
        make_source, size = SOURCES[row]
        small, large = (cost_of_source(binary, make_source(size * times)) for times in (1, GROWTH))
    ratio = large.seconds / small.seconds
    return ratio <= MAX_CPU_RATIO, f"{ratio:.1f} times the CPU ({small}; then {large})"


def neighbour(binary: str, row: str) -> tuple[bool, str]:
    """A small call to another app, while clients repeat the row's larger call."""
    make_call, size = CALLS[row]
    with serving(binary, {"heavy": make_call(size * GROWTH), "quick": Call()}) as (_, caller_of):
        quick = caller_of("quick")
        idle = median(quick.call() for _ in range(200))
        heavy = [caller_of("heavy") for _ in range(HEAVY_CLIENTS)]
        end = time.monotonic() + BUSY_SECONDS

        def keep_calling(caller: Caller, pause: float = 0) -> list[float]:
            times: list[float] = []
            while time.monotonic() < end or len(times) < 2:
                time.sleep(pause)
                times.append(caller.call())
            return times

        with ThreadPoolExecutor(HEAVY_CLIENTS) as pool:
            running = pool.map(keep_calling, heavy)
            # Without a pause, most of the quick calls would fall in the gaps between heavy ones.
            busy = keep_calling(quick, pause=0.02)
            list(running)
    slow = quantiles(busy, n=10, method="inclusive")[-1]
    figures = f"idle {idle * 1000:.1f} ms; median {median(busy) * 1000:.1f}, 9 in 10 within {slow * 1000:.1f}"
    return slow / idle <= MAX_LATENCY_RATIO, f"another app waits {slow / idle:.1f} times as long ({figures})"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--binary", default=BINARY)
    parser.add_argument("words", nargs="*", help="run only the rows whose names have one of these")
    options = parser.parse_args()
    rows = [row for row in [*CALLS, *SOURCES] if any(word in row for word in options.words or [""])]
    if not rows:
        parser.error("no row has such a name")
    measures = [(growth, row) for row in rows] + [(neighbour, row) for row in rows if row in CALLS]
    misses = 0
    for measure, row in measures:
        try:
            is_met, figures = measure(os.path.abspath(options.binary), row)
        except MissError as error:
            is_met, figures = False, str(error)
        misses += not is_met
        print(f"{'ok  ' if is_met else 'MISS'} {row}: {figures}", flush=True)
    return 1 if misses else 0


if __name__ == "__main__":
    sys.exit(main())
