"""A model that says what a test tells it to, in OpenAI's wire format."""

import json
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

Said = str | tuple[str, dict[str, object]]
"""Text, or a tool with its arguments."""


def message(said: Said) -> dict[str, object]:
    if isinstance(said, str):
        return {"role": "assistant", "content": said}
    function = {"name": said[0], "arguments": json.dumps(said[1])}
    return {
        "role": "assistant",
        "tool_calls": [{"index": 0, "id": "call_1", "type": "function", "function": function}],
    }


@contextmanager
def scripted(script: Callable[[list[dict[str, Any]]], Said]) -> Iterator[str]:
    """`script` is given the messages so far. Gives the server's address."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            request = json.loads(self.rfile.read(int(self.headers["content-length"])))
            said, usage = (
                message(script(request["messages"])),
                {"prompt_tokens": 100, "completion_tokens": 10},
            )
            end = {"index": 0, "finish_reason": "tool_calls" if "tool_calls" in said else "stop"}
            if request.get("stream"):
                chunks = [
                    {"choices": [{"index": 0, "delta": said}]},
                    {"choices": [end | {"delta": {}}], "usage": usage},
                ]
                kind, body = (
                    "text/event-stream",
                    "".join(f"data: {one}\n\n" for one in [*map(json.dumps, chunks), "[DONE]"]),
                )
            else:
                kind, body = (
                    "application/json",
                    json.dumps({"choices": [end | {"message": said}], "usage": usage}),
                )
            self.send_response(200)
            self.send_header("content-type", kind)
            self.end_headers()
            self.wfile.write(body.encode())

        def log_message(self, format: str, *args: object) -> None:
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()
