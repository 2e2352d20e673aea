"""Every server that the fixture names, behind one outbound proxy on loopback.

A credential is bound to an origin. The origins are names under .test, which only this proxy answers, so a
later test can stand in for them on any port.
"""

import base64
import json
import threading
import time
import urllib.request
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any
from urllib.parse import parse_qsl, urlsplit

from e2e.parts.scripted import Said, scripted

CENTURY_SECONDS = 100 * 365 * 24 * 3600
KETTLE = {"id": 7, "name": "Kettle", "price": 30, "cost": 12, "maker": {"id": 3, "name": "Hob & Co"}}


def model_says(messages: list[dict[str, Any]]) -> Said:
    everything = json.dumps(messages)
    last = messages[-1]
    if "Agents make mistakes" in everything:
        return json.dumps({"description": "Finds products by any word of their name.", "inputs": []})
    if "Its only actions" in everything:
        return json.dumps({"tests": [{"request": "Book a flight", "action": "nothing", "inputs": []}]})
    if "You write tests" in everything:
        return json.dumps({"tests": []})
    if last["role"] == "tool":
        return "The kettle costs **30**."
    calls: dict[str, Said] = {
        "What does the kettle cost?": ("shop_get_product", {"id": 7}),
        "Make it 35": ("shop_update_product", {"id": 7, "price": 35}),
        "Show product 7": ("get_product", {"id": 7}),
    }
    return calls.get(last["content"], "I cannot do that.")


def id_token(nonce: str) -> str:
    claims = {
        "iss": "http://login.test",
        "aud": "footbridge-at-login",
        "sub": "person-41",
        "exp": int(time.time()) + 600,
        "nonce": nonce,
        "email": "olga@example.com",
        "email_verified": True,
    }
    payload = base64.urlsafe_b64encode(json.dumps(claims).encode()).decode().rstrip("=")
    return f"e30.{payload}."


@dataclass
class StandIn:
    model_url: str
    url: str = ""
    shop_docs: str = ""
    is_stalling: bool = False
    """While set, requests get no answer."""
    stalled: list[str] = field(default_factory=list)

    def answer(self, address: str, body: bytes) -> tuple[str, bytes]:
        """Gives the content type and the content."""
        url = urlsplit(address)
        if url.netloc == "model.test":
            with urllib.request.urlopen(self.model_url, body) as response:
                return response.headers["content-type"], response.read()
        if url.netloc == "docs.test":
            return "application/yaml", self.shop_docs.encode()
        form = dict(parse_qsl(body.decode()))
        return "application/json", json.dumps(json_answer(url.netloc + url.path, form)).encode()


def json_answer(address: str, form: dict[str, str]) -> object:
    match address:
        case "login.test/.well-known/openid-configuration":
            return {
                "issuer": "http://login.test",
                "authorization_endpoint": "http://login.test/authorize",
                "token_endpoint": "http://login.test/token",
            }
        case "login.test/token":
            # No one signs in here, so the nonce comes as the code.
            return {"access_token": "login-access", "id_token": id_token(form["code"])}
        case "calendar.test/token":
            # The stored token is due for renewal whenever it is next used.
            person = form["code"]
            return {"access_token": f"{person}-access", "refresh_token": f"{person}-refresh", "expires_in": 1}
        case "meter.test/token":
            return {"access_token": "meter-access", "expires_in": CENTURY_SECONDS}
        case _:
            return KETTLE


@contextmanager
def standing_in() -> Iterator[StandIn]:
    ending = threading.Event()

    class Handler(BaseHTTPRequestHandler):
        def respond(self) -> None:
            body = self.rfile.read(int(self.headers.get("content-length", 0)))
            if stand_in.is_stalling:
                stand_in.stalled.append(self.path)
                ending.wait()
                return
            content_type, content = stand_in.answer(self.path, body)
            self.send_response(404 if self.path.endswith("/404") else 200)
            self.send_header("content-type", content_type)
            self.end_headers()
            self.wfile.write(content)

        do_GET = do_POST = do_PATCH = respond

        def log_message(self, format: str, *args: object) -> None:
            pass

    with scripted(model_says) as model_url, ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        stand_in = StandIn(model_url, f"http://127.0.0.1:{server.server_port}")
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield stand_in
        finally:
            ending.set()
            server.shutdown()
