"""Tool sets that people chose for real APIs, and how a list of endpoints compares with one.

Each names its source. The choice of tools is its authors'; the mapping to endpoints is model-made.
"""

import json
import os
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

from e2e.parts.processes import PARTS

CORPUS = Path(os.environ["FOOTBRIDGE_CORPUS"])
MAX_LISTED = 20


@dataclass(frozen=True)
class ToolSet:
    name: str
    description: Path
    tools: tuple[frozenset[str], ...]
    """For each tool, the endpoints that it calls."""

    def precision(self, listed: Collection[str]) -> float:
        """The share of listed endpoints that some tool calls."""
        called = frozenset().union(*self.tools)
        return sum(endpoint in called for endpoint in listed) / len(listed)

    def coverage(self, listed: Collection[str]) -> float:
        """The tools with a listed endpoint, as a share of as many as a list has room for."""
        covered = sum(not tool.isdisjoint(listed) for tool in self.tools)
        return min(1, covered / min(MAX_LISTED, len(self.tools)))


def in_corpus() -> list[ToolSet]:
    return read_folder(CORPUS / "picks")


def in_repository() -> list[ToolSet]:
    return read_folder(Path(__file__).parent / "picks/tool_sets")


def read_folder(folder: Path) -> list[ToolSet]:
    sets = []
    for path in sorted(folder.glob("*.tools.json")):
        written = json.loads(path.read_text())
        tools = tuple(frozenset(tool["endpoints"]) for tool in written["tools"])
        sets.append(ToolSet(path.name.removesuffix(".tools.json"), located(written["file"]), tools))
    if not sets:
        raise SystemExit(f"{folder} has no tool sets")
    return sets


def located(file: str) -> Path:
    if file.startswith("npm:"):
        return PARTS / "npm/node_modules" / file.removeprefix("npm:")
    return CORPUS / file
