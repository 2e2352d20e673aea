"""A stored app in front of a real Gitea, on both databases."""

import asyncio
import secrets

import pytest
from mcp import Client, StdioServerParameters
from mcp.client.oauth import BearerAuth

from e2e.parts.footbridge import BINARY, User, call, report, served

pytestmark = pytest.mark.anyio


@pytest.mark.parametrize("mode", ["auto", "legacy"])
@pytest.mark.parametrize("transport", ["stdio", "http"])
async def test_a_connected_client_works_the_app_and_hears_of_a_release(gitea, store, transport, mode):
    report("import", "git", gitea.description, env=store)
    report("credential", "set", "git", env=store, secret=gitea.add_user(f"u{secrets.token_hex(4)}"))
    report("action", "git", "create_current_user_repo", "--pin", "private=true", env=store)
    report("publish", "git", env=store)
    report("user", "add", "ann", env=store)
    token, changed = report("token", "create", "ann", env=store)["token"], asyncio.Event()

    async def on_message(message):
        if getattr(message, "method", "") == "notifications/tools/list_changed":
            changed.set()

    def publish():
        report("action", "git", "list_my_repos", "--rename", "my_repos", env=store)
        report("publish", "git", env=store)

    with served(["serve"], store) as server:
        stdio = StdioServerParameters(command=BINARY, args=["stdio", "git", "--user", "ann"], env=store)
        target, auth = (stdio, None) if transport == "stdio" else (f"{server.url}/mcp/git", BearerAuth(token))
        handlers = {"elicitation_callback": User().answer, "message_handler": on_message}
        async with Client(target, mode=mode, auth=auth, **handlers) as client, asyncio.timeout(60):
            assert (await call(client, "create_current_user_repo", name="work"))["private"]
            if mode == "legacy":
                publish()
                await changed.wait()
            else:
                async with client.listen(tools_list_changed=True) as events:
                    publish()
                    await anext(events)
            assert (await call(client, "my_repos"))["items"][0]["name"] == "work"

    calls = [(one["who"], one["action"], one["release"]) for one in report("log", "git", env=store)["calls"]]
    assert calls == [("ann", "my_repos", 2), ("ann", "create_current_user_repo", 1)]
