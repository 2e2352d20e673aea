"""Each test names one of the model-written tasks in tasks.tsv, and must use its endpoints."""

import csv
from pathlib import Path

import pytest

with Path(__file__).with_name("tasks.tsv").open() as table:
    ENDPOINTS = {
        row["task"]: set(row["endpoints"].split(";")) for row in csv.DictReader(table, delimiter="\t")
    }


@pytest.fixture
def agent(request, connected_agent):
    """The module's agent, with nothing that it learned in an earlier task."""
    connected_agent.used.clear()
    yield connected_agent
    (task,) = request.node.get_closest_marker("task").args
    assert ENDPOINTS[task] <= connected_agent.used
