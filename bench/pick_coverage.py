"""The default draft's picks beside hand-made tool sets. Exits 1 below the floor. Reads FOOTBRIDGE_CORPUS."""

import sys
from statistics import mean

from bench import tool_sets
from e2e.parts.footbridge import report

LEAST_COVERAGE = 0.75
# Inspecting calls nothing, but the description's own host must never be the app's address.
FLAGS = ["--base-url", "http://127.0.0.1:9/api"]


def listed_endpoints(tool_set: tool_sets.ToolSet) -> list[str]:
    actions = report("inspect", str(tool_set.description), *FLAGS)["actions"]
    return [f"{action['method']} {action['path']}" for action in actions if action["listed"]]


def main() -> int:
    precisions = []
    coverages = []
    print("| API | Listed | Precision | Coverage |\n|---|---|---|---|")
    for tool_set in tool_sets.in_corpus():
        listed = listed_endpoints(tool_set)
        precisions.append(tool_set.precision(listed))
        coverages.append(tool_set.coverage(listed))
        print(f"| {tool_set.name} | {len(listed)} | {precisions[-1]:.2f} | {coverages[-1]:.2f} |")
    print(f"| Mean | | {mean(precisions):.3f} | {mean(coverages):.3f} |")
    return 0 if mean(coverages) >= LEAST_COVERAGE else 1


if __name__ == "__main__":
    sys.exit(main())
