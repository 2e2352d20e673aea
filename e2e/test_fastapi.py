"""The official client works an OpenAPI 3.1 server."""

import pytest

from e2e.parts.footbridge import User, call, connected, texts

pytestmark = pytest.mark.anyio


async def test_a_generated_description_is_called(library):
    async with connected(["run", f"{library}/openapi.json"], user=User()) as client:
        book = {"title": "Emma", "form": "audio", "published": None, "tags": ["a&b", "c"]}
        assert await call(client, "add_book", **book) == book
        assert await call(client, "list_books", tag=["a&b", "c"]) == [book]
        assert await call(client, "list_books", tag=["d"]) == []
        refused = await client.call_tool("add_book", {"title": "Emma", "published": "last year"})
        assert "published must be a date" in texts(refused)[0]


@pytest.mark.parametrize("mode", ["auto", "legacy"])
async def test_a_client_that_cannot_ask_is_refused(library, mode):
    async with connected(["run", f"{library}/openapi.json"], mode=mode) as client:
        refused = await client.call_tool("add_book", {"title": "Unasked"})
        assert refused.is_error and "--write allow" in texts(refused)[0]
