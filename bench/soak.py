"""Footbridge's memory over ten minutes of calls on 32 connections, with a publish every half minute."""

import tempfile
from pathlib import Path

from bench.load import load, megabytes
from bench.servers import footbridge
from bench.speed import api_with, source
from e2e.parts.footbridge import report

if __name__ == "__main__":
    store: dict[str, str] = {}
    with (
        tempfile.TemporaryDirectory() as folder,
        api_with(2_000, Path(folder)) as api,
        footbridge(source(Path(folder), 20), api, store.update) as target,
    ):
        calls = 0
        for half_minutes in range(1, 21):
            calls += load(target, 30)
            print(
                f"{half_minutes / 2} minutes: {calls} calls, {megabytes(target.pid, 'VmRSS'):.0f} MB",
                flush=True,
            )
            report("set", "app", "--timeout", str(20 + half_minutes), env=store)
            report("publish", "app", env=store)
