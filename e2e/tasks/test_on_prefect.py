"""Everyday tasks on a real Prefect server, with the default draft. It takes its queries by POST."""

from datetime import UTC, datetime, timedelta

import pytest

from e2e.parts.agent import agent_at
from e2e.parts.prefect import prefect
from e2e.parts.processes import wait_until

pytestmark = pytest.mark.anyio
NOW = datetime.now(UTC)
YESTERDAY = (NOW - timedelta(days=1)).isoformat()
RUNS = "POST /flow_runs/filter"


@pytest.fixture(scope="module")
def server():
    with prefect() as server:
        yield server


@pytest.fixture(scope="module")
def api(server):
    """With two flows, a deployment, a work pool, a variable, and runs in several states."""
    api = server.api()

    def post(path, **body):
        answers = []
        # It answers 503 while its database is busy.
        wait_until(lambda: answers.append(api.post(path, json=body)) or answers[-1].status_code != 503)
        answer = answers[-1].raise_for_status()
        return answer.json()["id"] if "/logs/" not in path and answer.content else None

    etl = post("/flows/", name="nightly-etl")
    report = post("/flows/", name="report")
    post("/work_pools/", name="default", type="process")
    post("/work_pools/default/workers/heartbeat", name="worker-1")
    post("/deployments/", name="prod", flow_id=etl, schedules=[{"schedule": {"cron": "0 1 * * *"}}])
    post("/variables/", name="batch_size", value=100)
    failed = post("/flow_runs/", flow_id=etl, name="sad-owl", state={"type": "FAILED"})
    for state in ["COMPLETED", "PENDING", "PENDING"]:
        post("/flow_runs/", flow_id=report, state={"type": state})
    line = {"name": "etl", "level": 40, "message": "The warehouse is full", "timestamp": NOW.isoformat()}
    api.post("/logs/", json=[line | {"flow_run_id": failed}]).raise_for_status()
    return api


@pytest.fixture(scope="module")
async def connected_agent(server, api):
    async with agent_at(server.description) as agent:
        yield agent


def in_state(state):
    return {"state": {"type": {"any_": [state]}}}


async def deployment(agent):
    named = {"flows": {"name": {"any_": ["nightly-etl"]}}, "deployments": {"name": {"any_": ["prod"]}}}
    (found,) = await agent.read_all("find a deployment", "POST /deployments/filter", **named)
    return found["id"]


async def last_failed_run(agent):
    newest_first = {"sort": "EXPECTED_START_TIME_DESC", "flow_runs": in_state("FAILED")}
    return (await agent.read("find failed runs", RUNS, **newest_first))["items"][0]["id"]


@pytest.mark.task("Which flow runs failed in the last day?")
async def test_failed_runs(agent):
    recent = in_state("FAILED") | {"expected_start_time": {"after_": YESTERDAY}}
    (run,) = await agent.read_all("flow runs that failed", RUNS, flow_runs=recent)
    (flow,) = await agent.read_all(
        "list flows", "POST /flows/filter", flows={"id": {"any_": [run["flow_id"]]}}
    )
    assert [flow["name"], run["name"]] == ["nightly-etl", "sad-owl"]


@pytest.mark.task("Why did the last nightly-etl run fail? Show its logs")
async def test_logs_of_a_run(agent):
    run = await last_failed_run(agent)
    logs = await agent.read("show the logs of a run", "GET /flow_runs/{id}/logs/download", id=run)
    assert "The warehouse is full" in str(logs)


@pytest.mark.task("How many runs per state does each flow have?")
async def test_runs_per_state(agent):
    end = (NOW + timedelta(days=1)).isoformat()
    period = {"history_start": YESTERDAY, "history_end": end, "history_interval_seconds": 2 * 24 * 60 * 60}
    counts = {}
    for flow in await agent.read_all("list flows", "POST /flows/filter", limit=1):
        only = {"flows": {"id": {"any_": [flow["id"]]}}, "response_fields": ["states"]}
        history = await agent.read("count flow runs per state", "POST /flow_runs/history", **period, **only)
        counts[flow["name"]] = {one["state_type"]: one["count_runs"] for one in history[0]["states"]}
    assert counts == {"nightly-etl": {"FAILED": 1}, "report": {"COMPLETED": 1, "PENDING": 2}}


@pytest.mark.task("Run the nightly-etl/prod deployment now with region=eu")
async def test_run_a_deployment(agent, api):
    by_name = "GET /deployments/name/{flow_name}/{deployment_name}"
    found = await agent.read(
        "get a deployment by name", by_name, flow_name="nightly-etl", deployment_name="prod"
    )
    start = "POST /deployments/{id}/create_flow_run"
    run = await agent.change("run a deployment now", start, id=found["id"], parameters={"region": "eu"})
    stored = api.get(f"/flow_runs/{run['id']}").json()
    assert [stored["deployment_id"], stored["parameters"]] == [found["id"], {"region": "eu"}]


@pytest.mark.task("Move nightly-etl/prod to run at 03:00")
async def test_move_a_schedule(agent, api):
    id = await deployment(agent)
    schedules = [{"schedule": {"cron": "0 3 * * *"}}]
    await agent.change("change when a deployment runs", "PATCH /deployments/{id}", id=id, schedules=schedules)
    (stored,) = api.get(f"/deployments/{id}").json()["schedules"]
    assert stored["schedule"]["cron"] == "0 3 * * *"


@pytest.mark.task("Pause the schedule of nightly-etl/prod")
async def test_pause_a_deployment(agent, api):
    id = await deployment(agent)
    await agent.change("pause a deployment's schedule", "POST /deployments/{id}/pause_deployment", id=id)
    assert api.get(f"/deployments/{id}").json()["paused"]


@pytest.mark.task("Cancel all runs stuck in Pending")
async def test_cancel_pending_runs(agent, api):
    cancel = {"flow_runs": in_state("PENDING"), "state": {"type": "CANCELLED"}}
    await agent.change("cancel many flow runs", "POST /flow_runs/bulk_set_state", **cancel)
    assert api.post("/flow_runs/count", json={"flow_runs": in_state("CANCELLED")}).json() == 2


@pytest.mark.task("Change the variable batch_size to 500")
async def test_change_a_variable(agent, api):
    await agent.change(
        "change a variable's value", "PATCH /variables/name/{name}", name="batch_size", value=500
    )
    assert api.get("/variables/name/batch_size").json()["value"] == 500


@pytest.mark.task("Is the default work pool healthy; any workers?")
async def test_health_of_a_work_pool(agent):
    pool = await agent.read("is a work pool healthy", "GET /work_pools/{name}", name="default")
    endpoint = "POST /work_pools/{work_pool_name}/workers/filter"
    (worker,) = await agent.read_all("list a pool's workers", endpoint, work_pool_name="default")
    assert [pool["status"], worker["name"]] == ["READY", "worker-1"]


@pytest.mark.task("Retry the last failed run")
async def test_retry_a_run(agent, api):
    run = await last_failed_run(agent)
    again = {"state": {"type": "SCHEDULED"}, "force": True}
    await agent.change("retry a flow run", "POST /flow_runs/{id}/set_state", id=run, **again)
    assert api.get(f"/flow_runs/{run}").json()["state_type"] == "SCHEDULED"
