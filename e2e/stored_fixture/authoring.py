"""What the operator makes at the command line: apps, models, tests and agents."""

import json
from pathlib import Path

from e2e.stored_fixture.stand_in import StandIn
from e2e.stored_fixture.users import Operator

SOURCES = Path(__file__).parent / "sources"

SHOP_EDITS = [
    "set shop --name 'The corner shop' --description 'Stock and prices.' --notes 'Prices are in euros.'",
    "set shop --example 'What does the kettle cost?' --timeout 20 --tools list --hide cost",
    "set shop --delete ask --confirm block --allow-host https://pictures.shop.test",
    "action shop list_products --rename find_products --describe 'Finds products by name.'",
    "action shop find_products --pin store=north --order sort=price --show cost",
    "action shop find_products --rename-input q=words --describe-input 'aisle=Where it stands.'",
    "action shop find_products --paging cursor --page-input after --page-size batch"
    " --page-items products --page-next onward",
    "action shop get_product --hide id --hide maker.email --show shelf_token --untrusted blurb",
    "action shop update_product --preview get_product --preview-field price",
    "action shop restock_product --level confirm",
    "action shop get_leaflet --span name",
    "action shop list_suppliers --off",
]

SHOP_TESTS = [
    {"request": "Show product 7", "action": "get_product", "inputs": {"id": 7}},
    {"request": "Find teapots", "action": "find_products", "inputs": {"words": "*"}},
    {"request": "Water the plants", "action": None},
]


def make_shop(operator: Operator, stand_in: StandIn) -> None:
    """Release 3 is rolled back, and release 4 is live."""
    stand_in.shop_docs = (SOURCES / "shop.yaml").read_text()
    operator.run("import shop http://docs.test/shop.yaml?key=docs-key --all --base-url http://shop.test/v1")
    operator.run("publish shop")
    for edit in SHOP_EDITS:
        operator.run(edit)
    operator.run("credential set shop", "shop-shared-key")
    operator.run("publish shop")
    operator.run("action shop get_leaflet --off")
    operator.run("publish shop")
    operator.run("rollback shop")
    operator.run("action shop get_leaflet --on --rename read_leaflet")
    operator.run("publish shop")


def make_wiki(operator: Operator) -> None:
    """It is made by hand, and its first release of two is live."""
    operator.run("new wiki --base-url http://wiki.test --credentials personal --auth header:X-Wiki-Key")
    operator.run("action wiki get_page --add 'GET /pages/{title}'")
    operator.run("action wiki create_page --add 'POST /pages' --input 'title!=The heading'")
    operator.run("set wiki --approve-on-page")
    operator.run("publish wiki")
    operator.run("action wiki list_pages --add 'GET /pages' --input query.draft:boolean")
    operator.run("publish wiki")
    operator.run("rollback wiki")


def make_oauth_apps(operator: Operator) -> None:
    calendar = (SOURCES / "calendar.yaml").read_text()
    operator.run("import calendar - --all --base-url http://calendar.test --credentials personal", calendar)
    operator.run("credential oauth calendar --client-id calendar-client --scope offline", "calendar-secret")
    operator.run("publish calendar")

    operator.run("new meter --base-url http://meter.test --tools search --write allow")
    operator.run("action meter list_readings --add 'GET /readings'")
    operator.run(
        "credential oauth meter --client-id meter-client --client-credentials"
        " --token-url http://meter.test/token",
        "meter-secret",
    )
    operator.run("publish meter")


def make_other_apps(operator: Operator) -> None:
    # Both of the tracker's actions are POST /graphql, so an endpoint does not tell them apart.
    tracker = (SOURCES / "tracker.json").read_text()
    operator.run("import tracker - --all --base-url http://tracker.test", tracker)
    operator.run("action tracker tickets --rename list_tickets")
    operator.run("publish tracker")
    operator.run(
        "tests tracker --add -", json.dumps([{"request": "What is open?", "action": "list_tickets"}])
    )

    operator.run("import rooms - --base-url http://rooms.test", (SOURCES / "rooms.md").read_text())

    operator.run("new fax --base-url http://fax.test")
    operator.run("action fax list_faxes --add 'GET /faxes'")
    operator.run("publish fax")
    operator.run("unpublish fax")


def make_models(operator: Operator) -> None:
    keys = {"SPARE_KEY": "spare-model-key", "HOUSE_KEY": "house-model-key"}
    with_keys = Operator(operator.binary, operator.env | keys)
    with_keys.run(
        "model add spare --provider anthropic --model big --url http://spare.test --key-env SPARE_KEY"
    )
    with_keys.run(
        "model add house --provider openai --model small --url http://model.test --key-env HOUSE_KEY"
    )
    operator.run("model use house --for-tests house")
    operator.run("model allowance --drafts 5 --test-runs 50 --written-sets 7 --tests-per-app 30")


def make_agents(operator: Operator) -> None:
    operator.run(
        "agent add support --app shop:get_product,update_product --app wiki --app tracker:list_tickets"
        " --instructions 'Answer briefly.' --model house --delete block"
    )
    operator.run("agent add nightly --service --app shop")
    operator.run("agent add reader --app shop --write block")


def change_shop_draft(operator: Operator, stand_in: StandIn) -> None:
    """The draft follows docs that dropped an edited input, and is not published."""
    docs = stand_in.shop_docs.splitlines(keepends=True)
    stand_in.shop_docs = "".join(line for line in docs if "name: aisle" not in line)
    operator.run("update shop --yes")
    operator.run("action shop create_product --rename add_product")


def watch_shop(operator: Operator, stand_in: StandIn) -> None:
    """The docs change again. One of the findings is dismissed."""
    operator.run("watch shop --webhook http://hook.test/hook-secret --allow-private http://hook.test")
    stand_in.shop_docs = stand_in.shop_docs.replace("[red, blue]", "[red]")
    findings = operator.report("watch shop --now", code=1)["findings"]
    dismissed = next(finding for finding in findings if finding["action"] == "update_product")
    operator.run(f"findings shop --dismiss {dismissed['id']}")


def try_shop_with_a_model(operator: Operator) -> None:
    operator.run("tests shop --add -", json.dumps(SHOP_TESTS))
    operator.run("tests shop --write")
    operator.run("test shop", code=1)
    operator.run("reword shop find_products")
