"""The CPU that a script adds to one call, beside that of starting /bin/true. Exits 1 over ten times."""

import os
import sys
import tempfile
from dataclasses import replace
from pathlib import Path
from statistics import median

from bench.load import META, Lane, Target, cpu_seconds, description, message, records
from bench.servers import footbridge
from e2e.parts.nginx import nginx

AIM = 10
ROUNDS = 5
RUNS = 400
CODE = "return await call('list_records', {state: 'open'})"


def cpu_with_children(pid: int) -> float:
    after_name = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    ticks_of_children = int(after_name[13]) + int(after_name[14])
    return cpu_seconds(pid) + ticks_of_children / os.sysconf("SC_CLK_TCK")


def cpu_a_call(target: Target) -> float:
    lane = Lane(target)
    before = cpu_with_children(target.pid)
    for _ in range(RUNS):
        lane.call()
    return (cpu_with_children(target.pid) - before) / RUNS


def cpu_of_true() -> float:
    """Only the child's own time counts here, while a script is charged its parent's too."""
    total = 0.0
    for _ in range(RUNS):
        *_, usage = os.wait4(os.posix_spawn("/bin/true", ["true"], {}), 0)
        total += usage.ru_utime + usage.ru_stime
    return total / RUNS


def as_script(call: Target) -> Target:
    body = message("tools/call", name="run_script", arguments={"code": CODE}, _meta=META)
    return replace(call, headers={**call.headers, "Mcp-Name": "run_script"}, body=body)


def main() -> int:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder).chmod(0o755)
        Path(folder, "records").write_text(records(2_000))
        source = Path(folder, "openapi.json")
        source.write_text(description(2))
        location = f"root {folder}; default_type application/json;"
        with nginx(location) as (api, _), footbridge(source, api) as call:
            rounds = [(cpu_a_call(call), cpu_a_call(as_script(call)), cpu_of_true()) for _ in range(ROUNDS)]
    plain, scripted, true = (median(times) for times in zip(*rounds, strict=True))
    ratio = (scripted - plain) / true
    print(
        f"A call: {plain * 1e6:.0f} µs. In a script: {scripted * 1e6:.0f} µs. /bin/true: {true * 1e6:.0f} µs."
    )
    print(f"The script adds {ratio:.1f} times /bin/true. Our aim is {AIM}.")
    return 0 if ratio <= AIM else 1


if __name__ == "__main__":
    sys.exit(main())
