"""How often two small real models pick the right action, with the source's wording and with ours."""

import json
import re
import subprocess
import sys
import tempfile
from collections.abc import Collection
from pathlib import Path
from typing import Any

import httpx2
import yaml

from e2e.parts.footbridge import BINARY, report
from e2e.parts.gitea import gitea
from e2e.parts.llama import MODELS, llama
from e2e.parts.processes import ROOT

WORDINGS = ["raw", "rules"]


def chosen(names: Collection[str]) -> Collection[str]:
    """Those among the arguments, or else all."""
    return [name for name in names if name in sys.argv] or names


def prepare(env: dict[str, str], name: str, source: dict[str, Any]) -> None:
    """Saved tests follow an action through a new name, so every wording gets the same ones."""
    for app in (f"{name}-{wording}" for wording in WORDINGS):
        report("import", app, "-", "--only-picked", env=env, secret=json.dumps(source))
        report("tests", app, "--add", str(ROOT / f"bench/picks/{name}.json"), env=env)
    for action in filter(lambda action: action["on"], report("show", f"{name}-raw", env=env)["actions"]):
        raw = source["paths"][action["path"]][action["method"].lower()]
        text = "\n\n".join(raw[key] for key in ("summary", "description") if key in raw)
        raw_name = re.sub(r"(?<=[a-z])(?=[A-Z])", "_", raw["operationId"]).lower()[:40]
        report("action", f"{name}-raw", action["name"], "--rename", raw_name, "--describe", text, env=env)


def measure(env: dict[str, str], app: str, model: str) -> None:
    command = [BINARY, "test", app, "--model", model, "--json"]
    run = json.loads(subprocess.run(command, env=env, capture_output=True).stdout)
    outcomes = [test["results"][0]["outcome"] for test in run["tests"]]
    passed, checked = outcomes.count("passed"), len(outcomes) - outcomes.count("not_checked")
    picks = passed + outcomes.count("wrong_inputs")
    print(
        f"{app}, {model}: of {checked} checked, {picks} picks right, {passed} with right inputs too",
        flush=True,
    )


def main() -> None:
    with gitea() as server:
        sources = {
            "sample": yaml.safe_load((ROOT / "crates/footbridge/src/demo/shop.yaml").read_text()),
            "gitea": httpx2.get(server.description, trust_env=False).json(),
        }
    with tempfile.TemporaryDirectory() as folder:
        env = {"FOOTBRIDGE_DATA": str(Path(folder, "data"))}
        for name, source in sources.items():
            prepare(env, name, source)
        for model in chosen(MODELS):
            with llama(model) as url:
                report("model", "add", model, "--provider", "openai", "--model", model, "--url", url, env=env)
                for name in chosen(sources):
                    for wording in WORDINGS:
                        measure(env, f"{name}-{wording}", model)


if __name__ == "__main__":
    main()
