"""What people and their clients leave in the store of a running server."""

import json
import subprocess
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field

from e2e.parts.processes import wait_until
from e2e.stored_fixture.authoring import SOURCES
from e2e.stored_fixture.stand_in import StandIn
from e2e.stored_fixture.users import PUBLIC_URL, Client, Operator, Visitor, link_in, send

# The example in RFC 7636.
VERIFIER = "dBjftJeZ4CVP-mB92K27uhbUJU1p1r_wW1gFWFOEjXk"
CHALLENGE = "E9Melhoa2OwvFrEMTJguCHaoeK1t8URWbuGJSstw-cM"
REDIRECT_URI = "http://localhost/back"


@dataclass
class Team:
    operator: Operator
    port: int
    held: dict[str, str]
    """What is kept outside the store: tokens, cookies and links."""
    people: dict[str, Visitor] = field(default_factory=dict)

    def client(self, address: str, holder: str) -> Client:
        return Client(self.port, address, self.held[f"{holder} token"])

    def add_people(self, first_admin_link: str) -> None:
        run = self.operator.run
        self.people["root"] = Visitor(self.port).join(first_admin_link, "root")
        for name in ("ann", "bob"):
            run(f"user add {name}")
            self.people[name] = Visitor(self.port).join(run(f"user invite {name}"))
        for name, visitor in self.people.items():
            self.held[f"{name} cookie"] = visitor.cookie
        run("user add ivy")
        self.held["ivy invitation"] = link_in(run("user invite ivy"))
        Visitor(self.port).post("/sign-in", status=422, name="bob", password="not his password")
        run("members wiki --only ann ivy")

    def add_tokens(self) -> None:
        tokens = {
            "ann": "ann",
            "bob": "bob --expires-in 90d",
            "shop only": "ann --app shop",
            "support only": "ann --agent support",
            "nightly": "nightly",
            "expired": "bob --expires-in 1s",
            "revoked": "bob",
        }
        for name, arguments in tokens.items():
            self.held[f"{name} token"] = self.operator.run(f"token create {arguments}").strip()
        self.operator.run("token revoke -", self.held["revoked token"])

    def link_a_person_to_a_provider(self) -> None:
        self.operator.run("user add olga@example.com")
        self.operator.run("oidc set http://login.test --client-id footbridge-at-login", "login-secret")
        begun = Visitor(self.port).get("/sign-in/provider")
        query = f"state={begun.redirected_with('state')}&code={begun.redirected_with('nonce')}"
        Visitor(self.port, begun.cookie).get(f"/sign-in/callback?{query}")
        # This sign-in is never finished.
        Visitor(self.port).get("/sign-in/provider")

    def connect_to_apis(self) -> None:
        ann = self.people["ann"]
        ann.post("/connect/wiki", secret="anns-wiki-key")
        for name in ("ann", "root"):
            state = self.people[name].post("/connect/calendar", do="sign_in").redirected_with("state")
            self.people[name].get(f"/oauth/callback?code={name}&state={state}")
        unfinished = self.people["bob"].post("/connect/calendar", do="sign_in")
        self.held["bob calendar state"] = unfinished.redirected_with("state")
        self.held["bob calendar challenge"] = unfinished.redirected_with("code_challenge")
        self.client("meter", "ann").call("run_read_action", {"name": "list_readings", "arguments": {}})

    def register(self, name: str) -> str:
        body = json.dumps({"client_name": name, "redirect_uris": [REDIRECT_URI]})
        return str(json.loads(send(self.port, "/oauth/register", body, {}).text)["client_id"])

    def consent(self, address: str) -> str:
        """Ann allows the client. Gives the code."""
        page = self.people["ann"].post(
            "/oauth/authorize",
            response_type="code",
            client_id=self.held["client id"],
            redirect_uri=REDIRECT_URI,
            code_challenge=CHALLENGE,
            code_challenge_method="S256",
            resource=f"{PUBLIC_URL}/mcp/{address}",
            answer="allow",
        )
        return page.redirected_with("code")

    def allow_mcp_clients(self) -> None:
        self.held["client id"] = self.register("Desk assistant")
        self.held["unused client id"] = self.register("Pocket assistant")
        for address in ("shop", "agents/support"):
            page = Visitor(self.port).post(
                "/oauth/token",
                grant_type="authorization_code",
                client_id=self.held["client id"],
                code=self.consent(address),
                code_verifier=VERIFIER,
            )
            tokens = json.loads(page.text)
            self.held[f"{address} access token"] = tokens["access_token"]
            self.held[f"{address} refresh token"] = tokens["refresh_token"]
        self.held["unused code"] = self.consent("shop")

    def make_calls(self) -> None:
        shop = self.client("shop", "ann")
        shop.call("get_product", {"id": 7})
        shop.call("get_product", {"id": 404})
        shop.call("get_product", {"id": "seven"})
        shop.call("request_capability", {"request": "Wrap it as a gift"})

        asking = Client(self.port, "shop", shop.token, {"elicitation": {}})
        for is_approved in (True, False):
            state = asking.call("update_product", {"id": 7, "price": 31})["requestState"]
            answer = {"approve": {"action": "accept", "content": {"approve": is_approved}}}
            asking.call("update_product", {"id": 7, "price": 31}, requestState=state, inputResponses=answer)

    def leave_approvals(self) -> None:
        ann = self.people["ann"]
        shop = self.client("shop", "ann")
        ann.answer(shop.approval_for("create_product", {"name": "Mug"}), "always")
        shop.call("create_product", {"name": "Mug"})
        wiki = self.client("wiki", "ann")
        ann.answer(wiki.approval_for("create_page", {"title": "Rota"}), "always")
        wiki.call("create_page", {"title": "Rota"})

        self.held["waiting approval"] = shop.approval_for("update_product", {"id": 7, "price": 35})
        ann.answer(shop.approval_for("update_product", {"id": 7, "price": 40}), "allow")
        ann.answer(shop.approval_for("delete_product", {"id": 7}), "deny")
        nightly = self.client("agents/nightly", "nightly")
        self.held["service approval"] = nightly.approval_for("shop_create_product", {"name": "Jug"})

    def chat(self) -> None:
        ann = self.people["ann"]
        path = ann.post("/chat", subject="agents/support").location
        ann.post(path, message="What does the kettle cost?")
        ann.post(path, message="Make it 35")
        self.held["agent conversation"] = path

        root = self.people["root"]
        path = root.post("/chat", subject="shop").location
        root.post(path, message="Show product 7")
        self.held["draft conversation"] = path

    def leave_an_import_unreviewed(self) -> None:
        source = (SOURCES / "calendar.yaml").read_text()
        self.held["unreviewed import"] = self.people["root"].post("/import", text=source).location

    def crash_while_holding_leases(self, server: subprocess.Popen[bytes], stand_in: StandIn) -> None:
        """The server dies in a turn of chat, in a token's renewal, and with a change on its way."""
        bob = self.people["bob"]
        path = bob.post("/chat", subject="agents/support").location
        self.held["interrupted conversation"] = path
        stand_in.is_stalling = True
        with ThreadPoolExecutor() as pool:
            interrupted = [
                pool.submit(lambda: bob.post(path, message="Are you there?")),
                pool.submit(self.client("calendar", "ann").call, "list_events", {}),
                pool.submit(self.client("shop", "ann").call, "create_product", {"name": "Cup"}),
            ]
            try:
                wait_until(lambda: len(stand_in.stalled) == len(interrupted))
            finally:
                server.kill()
