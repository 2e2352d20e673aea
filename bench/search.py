"""Recall of search_actions beside plain BM25. Exits 1 below the floors. Reads FOOTBRIDGE_CORPUS."""

import asyncio
import json
import math
import os
import re
import sys
from collections import Counter
from pathlib import Path
from statistics import mean
from typing import Any

import yaml

from e2e.parts.footbridge import call, connected, report

CORPUS = Path(os.environ["FOOTBRIDGE_CORPUS"])
HERE = Path(__file__).parent
# A description, its requests, how many results count, and the least recall.
SETS = [
    ("restbench/spotify_oas.json", CORPUS / "restbench/spotify.json", 10, 0.80),
    ("swagger/slack.json", CORPUS / "wapiibench/slack.gold.json", 5, 0.95),
    ("swagger/gitea.json", HERE / "requests/gitea.json", 5, 0.70),
    ("openapi/twilio-api-v2010.json", HERE / "requests/twilio.json", 5, 0.70),
    ("swagger/netlify.yaml", HERE / "requests/netlify.json", 5, 0.70),
]
# Searching calls nothing, but the description's own host must never be the app's address.
FLAGS = ["--all", "--delete", "ask", "--tools", "search", "--base-url", "http://127.0.0.1:9/api"]


def words(text: str) -> list[str]:
    return re.findall(r"[a-z0-9]+", text.lower())


def bm25(source: Path, endpoints: list[str], queries: list[str]) -> list[list[str]]:
    paths = (yaml.safe_load(source.read_text()) if source.suffix == ".yaml" else load(source))["paths"]
    documents = {}
    for endpoint in endpoints:
        method, path = endpoint.split(" ")
        operation = paths[path][method.lower()]
        text = f"{path} {operation.get('summary', '')} {operation.get('description', '')}"
        documents[endpoint] = Counter(words(text))
    having = Counter(word for document in documents.values() for word in document)
    average = mean(document.total() for document in documents.values())

    def score(query: str, document: Counter[str]) -> float:
        damping = 1.5 * (0.25 + 0.75 * document.total() / average)
        rarity = {word: math.log((len(documents) + 1) / (having[word] + 0.5)) for word in words(query)}
        return sum(rarity[word] * document[word] * 2.5 / (document[word] + damping) for word in words(query))

    return [sorted(endpoints, key=lambda one: -score(query, documents[one])) for query in queries]


def load(path: Path) -> Any:
    return json.loads(path.read_text())


def recall(requests: list[Any], rankings: list[list[str]], limit: int) -> float:
    wanted = [{endpoint.strip() for endpoint in request["solution"]} for request in requests]
    return mean(
        len(gold & set(found[:limit])) / len(gold) for gold, found in zip(wanted, rankings, strict=True)
    )


async def measure(source: Path, requests: list[Any], limit: int) -> tuple[float, float]:
    actions = report("inspect", str(source), *FLAGS)["actions"]
    endpoints = {action["name"]: f"{action['method']} {action['path']}" for action in actions}
    queries = [request["query"] for request in requests]
    async with connected(["run", str(source), *FLAGS]) as client:
        found = [await call(client, "search_actions", query=query, limit=limit) for query in queries]
    ours = [[endpoints[action["name"]] for action in result["actions"]] for result in found]
    return recall(requests, ours, limit), recall(
        requests, bm25(source, [*endpoints.values()], queries), limit
    )


def main() -> int:
    is_met = True
    print("| Description | Requests | Results | Footbridge | Plain BM25 |\n|---|---|---|---|---|")
    for source, path, limit, floor in SETS:
        ours, plain = asyncio.run(measure(CORPUS / source, load(path), limit))
        print(f"| {source} | {len(load(path))} | {limit} | {ours:.3f} | {plain:.3f} |")
        is_met &= ours >= floor
    return 0 if is_met else 1


if __name__ == "__main__":
    sys.exit(main())
