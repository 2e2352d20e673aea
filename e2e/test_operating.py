"""Two nodes on PostgreSQL behind nginx, through failures; and an API with a private certificate authority."""

import json
import os
import re
import signal
import subprocess
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import httpx2

from bench.load import JSON, META, message
from e2e.parts.console import PASSWORD
from e2e.parts.footbridge import BINARY, report, served
from e2e.parts.nginx import nginx, proxy
from e2e.parts.postgres import postgres
from e2e.parts.processes import wait_until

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


def test_two_nodes_outlast_a_kill_and_a_database_restart(tmp_path):
    with ExitStack() as stack:
        api, database = (
            stack.enter_context(ThreadingHTTPServer(("127.0.0.1", 0), Notes)),
            stack.enter_context(postgres()),
        )
        api.made, confirmed, done = [], [], threading.Event()
        threading.Thread(target=api.serve_forever, daemon=True).start()
        stack.callback(api.shutdown)
        first_life = stack.enter_context(ExitStack())
        first_life.enter_context(database.running())
        store = {"FOOTBRIDGE_DATA": str(tmp_path), "FOOTBRIDGE_DATABASE_URL": database.new_database()}
        report(
            "import",
            "notes",
            "-",
            "--base-url",
            f"http://127.0.0.1:{api.server_port}",
            env=store,
            secret=SOURCE,
        )
        report("publish", "notes", env=store)
        report("user", "add", "ann", env=store)
        token, spare = (report("token", "create", "ann", env=store) for _ in range(2))
        nodes = [stack.enter_context(served(["serve", "--rate-limit", "0"], store)) for _ in range(2)]
        front, _ = stack.enter_context(proxy(*(node.url for node in nodes)))
        one, other, balanced = (Agent(url, token["token"]) for url in (nodes[0].url, nodes[1].url, front))

        page = json.loads(one.call("list_notes", {})["content"][0]["text"])
        assert other.works("list_notes", page_token=page["next_page_token"])
        with httpx2.Client(base_url=front, trust_env=False) as browser:
            browser.post(
                re.search(r"/welcome/\S+", report("user", "invite", "ann", env=store)["link"])[0],
                data={"password": PASSWORD},
            )
            link = re.search(
                r"/approvals/\w+",
                one.call("create_note", {"title": "paged"}, can_ask=False)["content"][0]["text"],
            )[0]
            browser.post(
                link,
                data=dict(re.findall(r'name="(csrf|serial)" value="(\w+)"', browser.get(link).text))
                | {"answer": "allow"},
            )
        assert not other.call("create_note", {"title": "paged"}, can_ask=False)["isError"]
        revoked = [Agent(node.url, spare["token"]) for node in nodes]
        assert all(agent.works("list_notes") for agent in revoked)
        report("token", "revoke", spare["id"], env=store)
        wait_until(lambda: not any(agent.works("list_notes") for agent in revoked))

        def keep_writing(name):
            agent, number = Agent(front, token["token"]), 0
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

        first_life.close()
        wait_until(lambda: status(f"{nodes[1].url}/readyz") == 503)
        assert other.works("list_notes") and status(f"{nodes[1].url}/healthz") == 200
        assert "recorded first" in other.call("create_note", {"title": "too early"})["content"][0]["text"]
        wait_until(lambda: time.sleep(0.5) or not other.works("list_notes"))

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
            for title in re.findall(r"[a-f]-\d+|paged", json.dumps(call["arguments"]))
        }
        assert set(Counter(api.made).values()) == {1}
        assert set(confirmed) <= set(api.made) <= recorded


def test_an_extra_certificate_authority_is_trusted_only_when_given(tmp_path):
    def certify(name, subject, *more):
        command = f"openssl req -x509 -newkey rsa:2048 -nodes -days 2 -keyout {name}.key -out {name}.pem"
        subprocess.run(
            [*command.split(), "-subj", f"/CN={subject}", *more],
            cwd=tmp_path,
            check=True,
            capture_output=True,
        )

    certify("ca", "Test")
    certify(
        "api",
        "api",
        *["-CA", "ca.pem", "-CAkey", "ca.key"],
        *["-addext", "subjectAltName=IP:127.0.0.1"],
        *["-addext", "basicConstraints=CA:false"],
    )
    store = {"FOOTBRIDGE_DATA": str(tmp_path / "data")}
    with nginx(
        "return 200 '[1]';",
        f"ssl_certificate {tmp_path}/api.pem; ssl_certificate_key {tmp_path}/api.key;",
        "ssl",
    ) as (url, _):
        report("import", "notes", "-", "--base-url", url.replace("http", "https"), env=store, secret=SOURCE)
        refused = subprocess.run(
            [BINARY, "call", "notes", "list_notes"], env=store, capture_output=True, text=True
        )
        assert refused.returncode == 2 and "certificate" in refused.stderr
        assert report("call", "notes", "list_notes", "--ca-file", str(tmp_path / "ca.pem"), env=store) == [1]
