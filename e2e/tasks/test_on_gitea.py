"""Everyday tasks on a real Gitea, with the default draft. Attaching a file to a release is not among them."""

import base64
from collections import Counter

import pytest

from e2e.parts.agent import agent_at
from e2e.parts.processes import wait_until

pytestmark = pytest.mark.anyio
REPO = "/repos/{owner}/{repo}"
WEB = {"owner": "acme", "repo": "web"}


def encoded(text):
    return base64.b64encode(text.encode()).decode()


@pytest.fixture(scope="module")
def token(gitea):
    return gitea.add_user("acme")


@pytest.fixture(scope="module")
def api(gitea, token):
    """With a repository that has labels, a milestone, more than a page of issues, and a pull request."""
    api = gitea.api(token)

    def post(path, by=api, **body):
        return by.post(f"/repos/acme/web{path}", json=body).raise_for_status().json()

    api.post("/user/repos", json={"name": "web", "default_branch": "main"}).raise_for_status()
    post("/contents/README.md", content=encoded("# Teh web site\n"))
    colleague = gitea.api(gitea.add_user("colleague"))
    api.put("/repos/acme/web/collaborators/colleague", json={"permission": "write"}).raise_for_status()
    labels = {name: post("/labels", name=name, color="#aaaaaa")["id"] for name in ["bug", "idea", "stale"]}
    post("/milestones", title="v1.1")

    safari = post("/issues", title="Login fails on Safari")["number"]
    post(f"/issues/{safari}/comments", by=colleague, body="It is the cookie's SameSite.")
    post("/issues", title="Write the release notes", assignees=["acme"])
    for number in range(33):
        post("/issues", title=f"Chore {number}", labels=[labels["stale" if number < 3 else "idea"]])

    change = post("/contents/retry.py", by=colleague, content=encoded("TRIES = 3\n"), new_branch="retry")
    post(f"/statuses/{change['commit']['sha']}", state="success", context="ci")
    post("/pulls", by=colleague, title="Add retry", head="retry", base="main")
    return api


@pytest.fixture(scope="module")
async def connected_agent(gitea, token, api):
    async with agent_at(gitea.description, {"FOOTBRIDGE_CREDENTIAL": token}) as agent:
        yield agent


async def safari_issue(agent):
    (issue,) = await agent.read_all("find an issue by its title", f"GET {REPO}/issues", **WEB, q="Safari")
    return issue["number"]


async def retry_pull(agent):
    pulls = await agent.read_all("list open pull requests", f"GET {REPO}/pulls", **WEB)
    return next(pull["number"] for pull in pulls if pull["title"] == "Add retry")


@pytest.mark.task("What's assigned to me across all repos?")
async def test_assigned_to_me(agent):
    wish = "issues assigned to me across all repos"
    issues = await agent.read_all(wish, "GET /repos/issues/search", assigned=True)
    assert [issue["title"] for issue in issues] == ["Write the release notes"]


@pytest.mark.task("How many open issues are there per label?")
async def test_count_per_label(agent):
    labels = await agent.read_all("list the repository's labels", f"GET {REPO}/labels", **WEB)
    only = {"type": "issues", "response_fields": ["labels.name"]}
    issues = await agent.read_all("list open issues", f"GET {REPO}/issues", **WEB, **only)
    counts = Counter(label["name"] for issue in issues for label in issue.get("labels", []))
    assert {label["name"]: counts[label["name"]] for label in labels} == {"bug": 0, "idea": 30, "stale": 3}


@pytest.mark.task("Label the 'Login fails on Safari' issue as bug and assign it to a colleague")
async def test_label_and_assign(agent, api):
    issue = WEB | {"index": await safari_issue(agent)}
    await agent.change("label an issue", f"POST {REPO}/issues/{{index}}/labels", **issue, labels=["bug"])
    edit = f"PATCH {REPO}/issues/{{index}}"
    await agent.change("assign an issue to someone", edit, **issue, assignees=["colleague"])
    stored = api.get(f"/repos/acme/web/issues/{issue['index']}").json()
    assert [stored["labels"][0]["name"], stored["assignee"]["login"]] == ["bug", "colleague"]


@pytest.mark.task("Summarise the discussion on the Safari issue")
async def test_read_a_discussion(agent):
    issue = WEB | {"index": await safari_issue(agent)}
    comments = await agent.read("discussion on an issue", f"GET {REPO}/issues/{{index}}/comments", **issue)
    assert "It is the cookie's SameSite." in str(comments)


@pytest.mark.task("Fix the typo in README.md of acme/web on a new branch and open a PR")
async def test_fix_a_file_and_open_a_pull_request(agent, api):
    readme = WEB | {"filepath": "README.md"}
    old = await agent.read("read a file in a repository", f"GET {REPO}/contents/{{filepath}}", **readme)
    commit = {"content_text": old["content"].replace("Teh", "The"), "sha": old["sha"], "new_branch": "typo"}
    await agent.change("edit a file on a new branch", f"PUT {REPO}/contents/{{filepath}}", **readme, **commit)
    branches = {"head": "typo", "base": "main"}
    pull = await agent.change("open a PR", f"POST {REPO}/pulls", **WEB, **branches, title="Fix a typo")
    assert "+# The web site" in api.get(f"/repos/acme/web/pulls/{pull['number']}.diff").text


@pytest.mark.task("Show me what the 'Add retry' PR changes and approve it")
async def test_read_a_diff_and_approve(agent, api):
    pull = WEB | {"index": await retry_pull(agent)}
    endpoint = f"GET {REPO}/pulls/{{index}}.{{diffType}}"
    assert "+TRIES = 3" in str(await agent.read("show what a PR changes", endpoint, **pull, diffType="diff"))
    await agent.change("approve a PR", f"POST {REPO}/pulls/{{index}}/reviews", **pull, event="APPROVED")
    (review,) = api.get(f"/repos/acme/web/pulls/{pull['index']}/reviews").json()
    assert review["state"] == "APPROVED"


@pytest.mark.task("Did CI pass on that PR? If so merge it")
async def test_check_and_merge(agent, api):
    index = await retry_pull(agent)
    status = await agent.read(
        "CI status of a commit", f"GET {REPO}/commits/{{ref}}/status", **WEB, ref="retry"
    )
    assert status["state"] == "success"
    # Gitea works out in the background whether a pull request can be merged.
    wait_until(lambda: api.get(f"/repos/acme/web/pulls/{index}").json()["mergeable"])
    await agent.change("merge the PR", f"POST {REPO}/pulls/{{index}}/merge", **WEB, index=index, Do="merge")
    assert api.get(f"/repos/acme/web/pulls/{index}").json()["merged"]


@pytest.mark.task("Close all issues labelled stale, with a comment")
async def test_close_stale_issues(agent, api):
    stale = await agent.read_all("issues with a label", f"GET {REPO}/issues", **WEB, labels="stale")
    for issue in (WEB | {"index": one["number"]} for one in stale):
        comment = f"POST {REPO}/issues/{{index}}/comments"
        await agent.change("comment on an issue", comment, **issue, body="Closed as stale.")
        await agent.change("close an issue", f"PATCH {REPO}/issues/{{index}}", **issue, state="closed")
    closed = api.get("/repos/acme/web/issues", params={"state": "closed", "labels": "stale"}).json()
    assert [issue["comments"] for issue in closed] == [1, 1, 1]


@pytest.mark.task("File a bug with the bug label in milestone v1.1")
async def test_file_a_bug(agent, api):
    labels = await agent.read_all("list the repository's labels", f"GET {REPO}/labels", **WEB)
    (milestone,) = await agent.read_all("find a milestone", f"GET {REPO}/milestones", **WEB)
    ids = {
        "labels": [label["id"] for label in labels if label["name"] == "bug"],
        "milestone": milestone["id"],
    }
    issue = await agent.change("file a bug", f"POST {REPO}/issues", **WEB, **ids, title="Search is slow")
    stored = api.get(f"/repos/acme/web/issues/{issue['number']}").json()
    assert [stored["labels"][0]["name"], stored["milestone"]["title"]] == ["bug", "v1.1"]
