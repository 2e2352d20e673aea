"""Fills a store through a binary's commands, console and MCP, and keeps it for later versions to open.

    python -m e2e.stored_fixture BINARY FOLDER

The binary of commit 4a93687 made crates/footbridge/tests/data/format-5. That folder is never made anew.
"""

import argparse
import json
import shutil
import tempfile
import time
from pathlib import Path

from e2e.parts.processes import ended, free_port
from e2e.stored_fixture import authoring
from e2e.stored_fixture.serving import Team
from e2e.stored_fixture.stand_in import StandIn, standing_in
from e2e.stored_fixture.users import PUBLIC_URL, Operator, link_in

APPS = ["calendar", "fax", "meter", "rooms", "shop", "tracker", "wiki"]
REPORTS = [
    "user list",
    "token list",
    "members wiki",
    "agent list",
    "model list",
    "releases shop",
    "releases wiki",
    "releases fax",
    "tests shop",
    "tests tracker",
    "findings shop",
    "log shop",
    "log wiki",
    "audit",
]
# A century, so that no server prunes the fixture's calls.
KEEP_LOG_DAYS = 36_500
# Longer than a server takes to write its log, and to hear of a change.
SETTLING_SECONDS = 2


def copy_store(operator: Operator, data: Path, to: Path) -> None:
    operator.run(f"backup {to / 'footbridge.db'} --data {data}")
    shutil.copy(data / "key", to / "key")


def begin_with_the_demo(operator: Operator, data: Path) -> str:
    """Only the demo makes a link that signs in by itself. Gives that link's path."""
    with ended(operator.start("demo --listen 127.0.0.1:0")) as demo:
        assert demo.stdout
        printed = json.loads(demo.stdout.readline())
        copy_store(operator, Path(printed["data"]), data)
    operator.run("remove sample-shop --yes")
    return link_in(printed["console"])


def author(operator: Operator, stand_in: StandIn) -> None:
    authoring.make_shop(operator, stand_in)
    authoring.make_wiki(operator)
    authoring.make_oauth_apps(operator)
    authoring.make_other_apps(operator)
    authoring.make_models(operator)
    authoring.make_agents(operator)
    authoring.change_shop_draft(operator, stand_in)
    authoring.watch_shop(operator, stand_in)
    authoring.try_shop_with_a_model(operator)


def serve(operator: Operator, stand_in: StandIn, held: dict[str, str]) -> None:
    port = free_port()
    line = f"serve --listen 127.0.0.1:{port} --public-url {PUBLIC_URL} --keep-log {KEEP_LOG_DAYS}"
    with ended(operator.start(line)) as server:
        assert server.stdout
        team = Team(operator, port, held)
        team.add_people(json.loads(server.stdout.readline())["first_admin"])
        team.add_tokens()
        team.link_a_person_to_a_provider()
        team.connect_to_apis()
        time.sleep(SETTLING_SECONDS)
        team.allow_mcp_clients()
        team.make_calls()
        team.leave_approvals()
        team.chat()
        team.leave_an_import_unreviewed()
        time.sleep(SETTLING_SECONDS)
        team.crash_while_holding_leases(server, stand_in)


def write_json(path: Path, value: object) -> None:
    path.write_text(json.dumps(value, indent=2) + "\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path)
    parser.add_argument("folder", type=Path, help="It must not exist yet.")
    arguments = parser.parse_args()
    folder: Path = arguments.folder
    (folder / "exports").mkdir(parents=True)

    with tempfile.TemporaryDirectory() as data, standing_in() as stand_in:
        operator = Operator(arguments.binary, {"FOOTBRIDGE_DATA": data, "FOOTBRIDGE_PROXY": stand_in.url})
        held = {"demo entrance": begin_with_the_demo(operator, Path(data))}
        author(operator, stand_in)
        serve(operator, stand_in, held)
        write_json(folder / "held.json", held)
        write_json(folder / "reports.json", {line: operator.report(line) for line in REPORTS})
        for app in APPS:
            (folder / "exports" / f"{app}.yaml").write_text(operator.run(f"export {app}"))
        (folder / "shop-docs.yaml").write_text(stand_in.shop_docs)
        copy_store(operator, Path(data), folder)


if __name__ == "__main__":
    main()
