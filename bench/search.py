"""How often search_actions finds the right action. Exits 1 below a floor. Reads FOOTBRIDGE_CORPUS."""

import asyncio
import json
import os
import sys
from dataclasses import dataclass
from pathlib import Path
from statistics import mean

from e2e.parts.footbridge import connected, report, texts
from e2e.parts.processes import PARTS

CORPUS = Path(os.environ["FOOTBRIDGE_CORPUS"])
REQUESTS = Path(__file__).parent / "requests"
GITHUB = PARTS / "npm/node_modules/@octokit/openapi/generated/api.github.com.json"
# Searching calls nothing, but the description's own host must never be the app's address.
FLAGS = ["--all", "--delete", "ask", "--tools", "search", "--base-url", "http://127.0.0.1:9/api"]
MAX_ANSWER_CHARACTERS = 8_000


@dataclass(frozen=True)
class RequestSet:
    name: str
    # Within the corpus, unless it is absolute.
    description: str | Path
    # The floors are about two requests below what is measured, so that a new name does not fail CI.
    least_in_first_five: float
    least_in_first_answer: float
    # No weight or word was chosen by looking at this set's results.
    is_kept_aside: bool = False
    # Within the corpus, for a set that is not in bench/requests.
    requests: str | None = None


SETS = [
    RequestSet("gitea", "swagger/gitea.json", 0.87, 0.91),
    RequestSet("github", GITHUB, 0.62, 0.75),
    RequestSet("gmail", "swagger/gmail.json", 0.60, 0.64),
    RequestSet("komga", "openapi/komga-springdoc.json", 0.56, 0.81),
    RequestSet("kubernetes", "openapi/kubernetes-apps-v1.json", 0.55, 0.86),
    RequestSet("netlify", "swagger/netlify.yaml", 0.78, 0.78),
    RequestSet("qdrant", "openapi/qdrant.json", 0.79, 0.91),
    RequestSet("sonarr", "openapi/sonarr-v3-swashbuckle.json", 0.63, 0.88),
    RequestSet("spotify-official", "openapi/spotify-official.yaml", 0.63, 0.76),
    RequestSet("stackexchange", "swagger/stackexchange.json", 0.49, 0.84),
    RequestSet("stripe", "swagger/stripe-2019.yaml", 0.85, 0.88),
    RequestSet("trello", "swagger/trello.json", 0.85, 0.92),
    RequestSet("twilio", "openapi/twilio-api-v2010.json", 0.78, 0.85),
    RequestSet("slack", "swagger/slack.json", 0.96, 0.97, requests="wapiibench/slack.gold.json"),
    RequestSet("spotify", "restbench/spotify_oas.json", 0.59, 0.92, requests="restbench/spotify.json"),
    RequestSet("auth0", "postman/auth0-management.json", 0.65, 0.81, is_kept_aside=True),
    RequestSet("binance", "postman/binance-usds-futures.json", 0.42, 0.55, is_kept_aside=True),
    RequestSet("jira", "picks/jira.openapi.json", 0.59, 0.79, is_kept_aside=True),
    RequestSet("oxide", "openapi/oxide-nexus.json", 0.74, 0.92, is_kept_aside=True),
    RequestSet("private-gpt", "openapi/private-gpt-fastapi.json", 0.56, 0.64, is_kept_aside=True),
    RequestSet("slack-everyday", "swagger/slack.json", 0.42, 0.48, is_kept_aside=True),
    RequestSet("superset", "openapi/superset.json", 0.60, 0.88, is_kept_aside=True),
    RequestSet("tfl", "swagger/tfl.json", 0.30, 0.48, is_kept_aside=True),
    RequestSet("wise", "postman/wise.json", 0.39, 0.64, is_kept_aside=True),
    RequestSet("xero", "openapi/xero-payroll-uk.yaml", 0.72, 0.87, is_kept_aside=True),
]


@dataclass(frozen=True)
class Request:
    query: str
    # For each step that the request takes, the endpoints of which any one will do.
    steps: list[set[str]]

    def share_served_by(self, endpoints: list[str]) -> float:
        return mean(not step.isdisjoint(endpoints) for step in self.steps)


@dataclass(frozen=True)
class Outcome:
    """What one search gave."""

    in_first_five: float
    in_first_answer: float
    characters: int


def read_requests(request_set: RequestSet) -> list[Request]:
    if request_set.requests is None:
        rows = json.loads((REQUESTS / f"{request_set.name}.json").read_text())
        return [Request(row["query"], [set(row["any_of"])]) for row in rows]
    requests = []
    for row in json.loads((CORPUS / request_set.requests).read_text()):
        needed = {endpoint.strip() for endpoint in row["solution"]}
        requests.append(Request(row["query"], [{endpoint} for endpoint in needed]))
    return requests


async def measure(request_set: RequestSet) -> list[Outcome]:
    source = str(CORPUS / request_set.description)
    actions = report("inspect", source, *FLAGS)["actions"]
    endpoints = {action["name"]: f"{action['method']} {action['path']}" for action in actions}
    outcomes = []
    async with connected(["run", source, *FLAGS]) as client:
        for request in read_requests(request_set):
            blocks = texts(await client.call_tool("search_actions", {"query": request.query}))
            answer = json.loads(blocks[0])
            first_five = [endpoints[action["name"]] for action in answer["actions"]]
            further = [endpoints[action["name"]] for action in answer["more"]]
            outcome = Outcome(
                in_first_five=request.share_served_by(first_five),
                in_first_answer=request.share_served_by(first_five + further),
                characters=sum(len(block) for block in blocks),
            )
            outcomes.append(outcome)
    return outcomes


def summed_up(outcomes: list[Outcome]) -> Outcome:
    return Outcome(
        in_first_five=mean(outcome.in_first_five for outcome in outcomes),
        in_first_answer=mean(outcome.in_first_answer for outcome in outcomes),
        characters=max(outcome.characters for outcome in outcomes),
    )


def print_row(label: str, outcomes: list[Outcome]) -> None:
    total = summed_up(outcomes)
    rates = f"{total.in_first_five:.2f} | {total.in_first_answer:.2f}"
    print(f"| {label} | {len(outcomes)} | {rates} | {total.characters} |", flush=True)


def shortfalls(request_set: RequestSet, total: Outcome) -> list[str]:
    found = []
    if total.in_first_five < request_set.least_in_first_five:
        found.append(f"the first five are below {request_set.least_in_first_five}")
    if total.in_first_answer < request_set.least_in_first_answer:
        found.append(f"the first answer is below {request_set.least_in_first_answer}")
    if total.characters > MAX_ANSWER_CHARACTERS:
        found.append(f"an answer has more than {MAX_ANSWER_CHARACTERS} characters")
    return [f"{request_set.name}: {shortfall}" for shortfall in found]


def main() -> int:
    print("| API | Requests | First five | First answer | Largest answer |\n|---|---|---|---|---|")
    tuned_on: list[Outcome] = []
    kept_aside: list[Outcome] = []
    failures = []
    for request_set in SETS:
        outcomes = asyncio.run(measure(request_set))
        failures += shortfalls(request_set, summed_up(outcomes))
        if request_set.is_kept_aside:
            print_row(f"{request_set.name} (kept aside)", outcomes)
            kept_aside += outcomes
        elif request_set.requests is None:
            print_row(request_set.name, outcomes)
            tuned_on += outcomes
        else:
            print_row(f"{request_set.name} (others' requests)", outcomes)
    print_row("Own requests, tuned on", tuned_on)
    print_row("Own requests, kept aside", kept_aside)
    for failure in failures:
        print(failure, file=sys.stderr)
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
