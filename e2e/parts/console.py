"""A person at the console, in a real browser that notes whatever goes wrong."""

import asyncio
import os
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Final, TypeVar

from mcp import Client
from mcp.client.oauth import BearerAuth
from mcp_types import CallToolResult
from playwright.sync_api import Browser, Locator, expect

from e2e.parts.processes import PARTS

PASSWORD = "a long enough password"
ROLES: Final = ("button", "link")
T = TypeVar("T")
expect.set_options(timeout=30_000)


class Person:
    def __init__(self, browser: Browser) -> None:
        self.page = browser.new_context(viewport={"width": 1280, "height": 800}).new_page()
        self.faults: list[str] = []
        self.page.on("console", lambda said: self.faults.append(said.text) if said.type == "error" else None)
        self.page.on("pageerror", lambda error: self.faults.append(error.message))

    def ready(self, control: Locator) -> Locator:
        """Once it is there, and the script of its page has run."""
        control.wait_for()
        self.page.wait_for_load_state()
        return control

    def press(self, name: str) -> None:
        button, link = (self.page.get_by_role(role, name=name, exact=True) for role in ROLES)
        self.ready(button.or_(link).first).click()
        self.page.wait_for_load_state()

    def fill(self, label: str, text: str) -> None:
        self.ready(self.page.get_by_label(label, exact=True).locator("visible=true").first).fill(text)

    def choose(self, label: str, option: str) -> None:
        self.ready(self.page.get_by_label(label, exact=True)).select_option(label=option)

    def unfold(self, title: str) -> None:
        self.ready(self.page.locator("summary", has_text=title).first).click()

    def sees(self, text: str) -> None:
        expect(self.page.get_by_text(text).locator("visible=true").first).to_be_visible()
        self.page.wait_for_load_state()

    def saves(self, button: str = "Save") -> None:
        with self.page.expect_navigation():
            self.press(button)
        self.page.wait_for_load_state()

    def joins(self, link: str, name: str = "") -> None:
        self.page.goto(link)
        if name:
            self.fill("Name", name)
        self.fill("New password", PASSWORD)
        self.saves("Continue")

    def inspects(self, name: str) -> None:
        """Checks the page, narrow and dark, then wide and light. Pictures go to FOOTBRIDGE_SCREENSHOTS."""
        page = self.page
        page.wait_for_load_state()
        page.evaluate((PARTS / "npm/node_modules/axe-core/axe.min.js").read_text())
        for width in (390, 1280):
            page.set_viewport_size({"width": width, "height": 800})
            page.emulate_media(color_scheme="dark" if width < 600 else "light")
            if folder := os.environ.get("FOOTBRIDGE_SCREENSHOTS"):
                height = min(page.evaluate("document.documentElement.scrollHeight"), 1500)
                page.screenshot(
                    path=Path(folder, f"{name}-{width}.png"),
                    full_page=True,
                    clip={"x": 0, "y": 0, "width": width, "height": height},
                )
            # Rows past the first few are all alike, and axe takes long over hundreds.
            found = page.evaluate("axe.run({exclude: ['.actions > li:nth-child(n+30)']}, {preload: false})")[
                "violations"
            ]
            self.faults += [
                f"{name}: {one['id']} at {one['nodes'][0]['html']}"
                for one in found
                if one["impact"] in ("serious", "critical")
            ]
            if page.evaluate("document.documentElement.scrollWidth") > width:
                self.faults.append(f"{name} scrolls sideways at {width}")


def beside_the_browser(work: Callable[[], Awaitable[T]]) -> T:
    """The browser's driver holds this thread's event loop."""

    async def run() -> T:
        return await work()

    with ThreadPoolExecutor() as pool:
        return pool.submit(asyncio.run, run()).result()


def agent_calls(url: str, token: str, tool: str, /, **arguments: object) -> CallToolResult:
    """As a client that cannot ask."""

    async def call() -> CallToolResult:
        async with Client(url, auth=BearerAuth(token)) as client:
            return await client.call_tool(tool, arguments)

    return beside_the_browser(call)
