"""Two nodes on PostgreSQL behind nginx, through failures."""

import json
import os
import re
import signal
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlsplit

import httpx2
import pytest

from bench.load import JSON, META, message
from e2e.parts.console import PASSWORD
from e2e.parts.footbridge import report, served
from e2e.parts.nginx import proxy
from e2e.parts.postgres import postgres
from e2e.parts.processes import free_port, wait_until
from e2e.parts.relay import relay

NOTE = {
    "content": {
        "application/json": {"schema": {"type": "object", "properties": {"title": {"type": "string"}}}}
    }
}
SOURCE = json.dumps({"openapi": "3.1.0", "paths": {"/notes": {"get": {}, "post": {"requestBody": NOTE}}}})


class Notes(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response(200)
        self.end_headers()
        self.wfile.write(json.dumps([f"Note {number} " * 50 for number in range(100)]).encode())

    def do_POST(self):
        self.server.made.append(json.loads(self.rfile.read(int(self.headers["content-length"])))["title"])
        self.send_response(204)
        self.end_headers()

    def log_message(self, *arguments):
        pass


class Agent:
    def __init__(self, url, token):
        headers = JSON | {
            "Authorization": f"Bearer {token}",
            "MCP-Protocol-Version": "2026-07-28",
            "Mcp-Method": "tools/call",
        }
        self.http = httpx2.Client(base_url=url, headers=headers, trust_env=False, timeout=60, verify=False)

    def call(self, tool, arguments, can_ask=True, **more):
        """Where no result came, it gives an error."""
        meta = META | {"io.modelcontextprotocol/clientCapabilities": {"elicitation": {}} if can_ask else {}}
        with suppress(httpx2.TransportError, ValueError, KeyError):
            body = message("tools/call", name=tool, arguments=arguments, _meta=meta, **more)
            return self.http.post("/mcp/notes", content=body, headers={"Mcp-Name": tool}).json()["result"]
        return {"isError": True}

    def works(self, tool, **arguments):
        return not self.call(tool, arguments)["isError"]

    def writes(self, title):
        """It sends its approval three times, as a client that retries would."""
        ticket = self.call("create_note", {"title": title}).get("requestState")
        answer = {
            "requestState": ticket,
            "inputResponses": {"approve": {"action": "accept", "content": {"approve": True}}},
        }
        return bool(ticket) and any(
            [self.call("create_note", {"title": title}, **answer).get("isError") is False for _ in range(3)]
        )


def status(url):
    return httpx2.get(url, trust_env=False).status_code


@pytest.fixture
def api():
    with ThreadingHTTPServer(("127.0.0.1", 0), Notes) as server:
        server.made = []
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


def prepared(api, database, folder):
    """Gives the variables of a store with the app notes, and a token of its user ann."""
    store = {"FOOTBRIDGE_DATA": str(folder), "FOOTBRIDGE_DATABASE_URL": database.new_database()}
    address = f"http://127.0.0.1:{api.server_port}"
    report("import", "notes", "-", "--base-url", address, "--auth", "bearer", env=store, secret=SOURCE)
    report("credential", "set", "notes", env=store, secret="the-key-of-the-notes")
    report("publish", "notes", env=store)
    report("user", "add", "ann", env=store)
    return store, report("token", "create", "ann", env=store)["token"]


def form_of(page):
    return dict(re.findall(r'name="(csrf|serial)" value="(\w+)"', page.text))


def token_by_oauth(browser, public):
    """Each request goes to the next node. The verifier and its challenge are those of RFC 7636."""
    back = "http://127.0.0.1:9/back"
    client = browser.post("/oauth/register", json={"redirect_uris": [back]}).json()["client_id"]
    shared = {"client_id": client, "redirect_uri": back, "resource": f"{public}/mcp/notes"}
    asked = shared | {"response_type": "code", "code_challenge_method": "S256"}
    asked["code_challenge"] = "E9Melhoa2OwvFrEMTJguCHaoeK1t8URWbuGJSstw-cM"
    form = form_of(browser.get("/oauth/authorize", params=asked))
    allowed = browser.post("/oauth/authorize", data=asked | form | {"answer": "allow"})
    grant = {
        "grant_type": "authorization_code",
        "code_verifier": "dBjftJeZ4CVP-mB92K27uhbUJU1p1r_wW1gFWFOEjXk",
    }
    grant["code"] = parse_qs(urlsplit(allowed.headers["location"]).query)["code"][0]
    first = browser.post("/oauth/token", data=shared | grant).json()
    refresh = {"grant_type": "refresh_token", "refresh_token": first["refresh_token"]}
    return browser.post("/oauth/token", data=shared | refresh).json()["access_token"]


def test_what_one_node_began_another_finishes(api, tmp_path):
    with ExitStack() as stack:
        database, public = stack.enter_context(postgres()), "http://localhost:9"
        stack.enter_context(database.running())
        store, token = prepared(api, database, tmp_path)
        nodes = [
            stack.enter_context(served(["serve", "--public-url", public], store, free_port()))
            for _ in range(2)
        ]
        front, _ = stack.enter_context(proxy(*(node.url for node in nodes)))
        one, other = (Agent(node.url, token) for node in nodes)

        page = json.loads(one.call("list_notes", {})["content"][0]["text"])
        assert other.works("list_notes", page_token=page["next_page_token"])

        browser = stack.enter_context(httpx2.Client(base_url=front, trust_env=False))
        invitation = report("user", "invite", "ann", env=store)["link"]
        browser.post(urlsplit(invitation).path, data={"password": PASSWORD})
        waiting = one.call("create_note", {"title": "paged"}, can_ask=False)["content"][0]["text"]
        link = re.search(r"/approvals/\w+", waiting)[0]
        browser.post(link, data=form_of(browser.get(link)) | {"answer": "allow"})
        assert not other.call("create_note", {"title": "paged"}, can_ask=False)["isError"]
        assert api.made == ["paged"]

        granted = token_by_oauth(browser, public)
        assert all(Agent(node.url, granted).works("list_notes") for node in nodes)

        def as_older_client(node, body, **more):
            headers = JSON | {"Authorization": f"Bearer {token}"} | more
            return httpx2.post(f"{node.url}/mcp/notes", content=body, headers=headers, trust_env=False)

        client = {"name": "older", "version": "1"}
        hello = message("initialize", protocolVersion="2025-06-18", capabilities={}, clientInfo=client)
        session = {"Mcp-Session-Id": as_older_client(nodes[0], hello).headers["mcp-session-id"]}
        assert [as_older_client(node, message("ping"), **session).status_code for node in nodes] == [200, 404]

        spare = report("token", "create", "ann", env=store)
        revoked = [Agent(node.url, spare["token"]) for node in nodes]
        assert all(agent.works("list_notes") for agent in revoked)
        report("token", "revoke", spare["id"], env=store)
        wait_until(lambda: not any(agent.works("list_notes") for agent in revoked))


def test_a_node_recovers_from_connections_that_fall_silent(api, tmp_path):
    with postgres() as database, database.running(), relay(database.port) as between:
        store, token = prepared(api, database, tmp_path)
        spare, url = report("token", "create", "ann", env=store), store["FOOTBRIDGE_DATABASE_URL"]
        relayed = store | {"FOOTBRIDGE_DATABASE_URL": url.replace(f":{database.port}/", f":{between.port}/")}
        with served(["serve", "--rate-limit", "0"], relayed) as node:
            kept, revoked = Agent(node.url, token), Agent(node.url, spare["token"])
            assert kept.works("list_notes")
            between.silence_after(b"notes")
            report("user", "add", "bob", env=store)
            wait_until(between.has_fallen_silent)
            wait_until(lambda: revoked.works("list_notes"))
            report("token", "revoke", spare["id"], env=store)
            wait_until(lambda: not revoked.works("list_notes"))
            wait_until(lambda: kept.works("request_capability", request="Fly"))
            wait_until(lambda: report("log", "notes", "--outcome", "requested", env=store)["calls"])
            wait_until(lambda: kept.writes("afterwards"))


def test_two_nodes_outlast_a_kill_and_a_database_restart(api, tmp_path):
    with ExitStack() as stack:
        database, confirmed, done = stack.enter_context(postgres()), [], threading.Event()
        first_life = stack.enter_context(ExitStack())
        first_life.enter_context(database.running())
        store, token = prepared(api, database, tmp_path)
        nodes = [stack.enter_context(served(["serve", "--rate-limit", "0"], store)) for _ in range(2)]
        front, _ = stack.enter_context(proxy(*(node.url for node in nodes)))
        other, balanced = Agent(nodes[1].url, token), Agent(front, token)

        def keep_writing(name):
            agent, number = Agent(front, token), 0
            while not done.wait(0.01):
                number += 1
                agent.works("list_notes")
                if agent.writes(f"{name}-{number}"):
                    confirmed.append(f"{name}-{number}")

        def more_are_confirmed():
            before = len(confirmed)
            wait_until(lambda: len(confirmed) > before + 30)

        pool = stack.enter_context(ThreadPoolExecutor(6))
        stack.callback(done.set)
        writers = [pool.submit(keep_writing, name) for name in "abcdef"]
        more_are_confirmed()
        os.kill(nodes[0].pid, signal.SIGKILL)
        more_are_confirmed()

        # A change makes a node forget what it knows, which it must learn again before the database goes.
        only_listed = Agent(nodes[1].url, report("token", "create", "ann", env=store)["token"])
        assert only_listed.works("request_capability", request="Fly")
        report("user", "add", "bob", env=store)
        more_are_confirmed()
        time.sleep(2)
        first_life.close()
        gone_at = time.monotonic()
        wait_until(lambda: status(f"{nodes[1].url}/readyz") == 503)
        assert only_listed.works("list_notes") and status(f"{nodes[1].url}/healthz") == 200
        assert "recorded first" in other.call("create_note", {"title": "too early"})["content"][0]["text"]
        wait_until(lambda: time.sleep(0.5) or not other.works("list_notes"))
        assert time.monotonic() - gone_at > 20

        with database.running():
            more_are_confirmed()
            report("action", "notes", "list_notes", "--rename", "all_notes", env=store)
            report("publish", "notes", env=store)
            wait_until(lambda: balanced.works("all_notes"))
            more_are_confirmed()
            done.set()
            for writer in writers:
                writer.result()
            log = report("log", "notes", "--action", "create_note", "--limit", "1000000", env=store)["calls"]
        recorded = {
            title
            for call in log
            if call["outcome"] in ("ok", "unknown")
            for title in re.findall(r"[a-f]-\d+", json.dumps(call["arguments"]))
        }
        assert set(Counter(api.made).values()) == {1}
        assert set(confirmed) <= set(api.made) <= recorded
