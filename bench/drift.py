"""Checking Stripe's description with every action on, beside importing it. Reads FOOTBRIDGE_CORPUS."""

import os
import subprocess
import tempfile
import time
from statistics import median

from e2e.parts.footbridge import BINARY

OLD, NEW = (
    f"{os.environ['FOOTBRIDGE_CORPUS']}/{name}"
    for name in ("swagger/stripe-2019.yaml", "openapi/stripe-2022.yaml")
)


def seconds(data: str, *arguments: str) -> float:
    start = time.perf_counter()
    done = subprocess.run([BINARY, "import", *arguments, "--data", data], stdout=subprocess.DEVNULL)
    if done.returncode > 1:
        raise RuntimeError(f"import {arguments} failed")
    return time.perf_counter() - start


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as data:
        seconds(data, "old", OLD, "--all")
        importing = median(seconds(data, f"new{run}", NEW, "--all") for run in range(5))
        print(f"Import: {importing * 1000:.0f} ms")
        for app, what in (("new0", "itself"), ("old", "the version of 2019")):
            checking = median(seconds(data, app, NEW, "--check") for _ in range(5))
            print(f"Check against {what}: {checking * 1000:.0f} ms, {checking / importing:.1f} times")
