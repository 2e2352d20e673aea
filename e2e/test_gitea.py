"""The official client works a real Gitea."""

import base64
import json

import pytest

from e2e.parts.footbridge import User, call, connected, texts

pytestmark = pytest.mark.anyio


@pytest.mark.parametrize("mode", ["auto", "legacy"])
@pytest.mark.parametrize("transport", ["stdio", "http"])
async def test_every_action_is_reached_through_search(gitea, transport, mode):
    name, user = f"{transport}-{mode}", User()
    token, repo = gitea.add_user(name), {"owner": name, "repo": "notes"}
    api = gitea.api(token)
    api.post("/user/repos", json={"name": "notes", "auto_init": True}).raise_for_status()
    content = base64.b64encode(b"Hello").decode()
    api.post(f"/repos/{name}/notes/contents/docs/a b.md", json={"content": content}).raise_for_status()

    command, env = ["run", gitea.description, "--all"], {"FOOTBRIDGE_CREDENTIAL": token}
    async with connected(command, env, user, transport, mode) as client:
        assert (client.protocol_version == "2026-07-28") == (mode == "auto")
        found = await call(client, "search_actions", query="list my repositories")
        assert found["actions"][0]["name"] == "list_my_repos"
        mine = await call(client, "run_read_action", name="list_my_repos")
        assert [one["name"] for one in mine["items"]] == ["notes"]
        file = repo | {"filepath": "docs/a b.md"}
        read = await call(client, "run_read_action", name="get_contents", arguments=file)
        assert read["content"] == "Hello"
        assert not user.questions

        issue = {"name": "create_issue", "arguments": repo | {"title": "First"}}
        assert (await call(client, "run_action", **issue))["number"] == 1
        assert f"POST {gitea.url}/api/v1/repos/{name}/notes/issues" in user.questions[0]
        user.approves = False
        assert (await client.call_tool("run_action", issue)).is_error

        user.approves = True
        assert (await client.call_tool("run_action", {"name": "delete_repo", "arguments": repo})).is_error
        misnamed = {"name": "create_current_user_repo", "arguments": {"name": "x", "is_private": True}}
        assert "did you mean private?" in texts(await client.call_tool("run_action", misnamed))[0]

        application = {"name": "x", "redirect_uris": ["https://example.com"]}
        made = await call(client, "run_action", name="create_my_oauth2_application", arguments=application)
        assert "client_id" in made and "client_secret" not in made

    assert [(one["name"], one["open_issues_count"]) for one in api.get("/user/repos").json()] == [
        ("notes", 1)
    ]


async def test_the_default_draft_does_everyday_work_in_few_bytes(gitea):
    token, repo = gitea.add_user("everyday"), {"owner": "everyday", "repo": "work"}
    api = gitea.api(token)
    async with connected(["run", gitea.description], {"FOOTBRIDGE_CREDENTIAL": token}, User()) as client:
        assert "search_actions" in [tool.name for tool in (await client.list_tools()).tools]
        assert (await call(client, "create_current_user_repo", name="work", private=True))["private"]
        assert (await call(client, "list_my_repos"))["items"][0]["full_name"] == "everyday/work"
        for number in range(1, 120):
            issue = {"title": f"Issue {number}", "body": "It fails."}
            api.post("/repos/everyday/work/issues", json=issue).raise_for_status()
        assert (await call(client, "create_issue", **repo, title="Latest"))["number"] == 120
        await call(client, "create_comment", **repo, index=120, body="Seen.")
        assert (await call(client, "edit_issue", **repo, index=120, state="closed"))["comments"] == 1
        latest = await call(client, "list_issues", **repo, state="all", created_by="everyday", limit=1)
        assert [(one["title"], one["state"]) for one in latest["items"]] == [("Latest", "closed")]

        numbers, size, arguments = [], 0, repo | {"state": "all", "limit": 120}
        while True:
            blocks = texts(await client.call_tool("list_issues", arguments))
            page = json.loads(blocks[0])
            size += sum(len(block.encode()) for block in blocks)
            numbers += [one["number"] for one in page["items"]]
            assert page["total"] == 120
            if "next_page_token" not in page:
                break
            arguments["page_token"] = page["next_page_token"]

    pages = [api.get(f"/repos/everyday/work/issues?state=all&limit=50&page={page}") for page in (1, 2, 3)]
    raw_size = sum(len(page.content) for page in pages)
    print(f"120 issues: {size} bytes, of the API's {raw_size}")
    assert sorted(numbers) == list(range(1, 121))
    assert size * 5 <= raw_size
