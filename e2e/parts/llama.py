"""A small open model under llama.cpp, from scripts/install-models."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

import httpx2

from e2e.parts.processes import PARTS, ROOT, free_port, listening, wait_until

HOME = PARTS / "models"
# SmolLM2 was trained on 8,192 tokens, which Gitea's tool list nearly fills.
MODELS = {
    "granite-4.0-350m": [],
    "SmolLM2-1.7B-Instruct": [
        *("--chat-template-file", str(ROOT / "bench/picks/smollm2.jinja")),
        *("--override-kv", "llama.context_length=int:12288"),
    ],
}


@contextmanager
def llama(model: str) -> Iterator[str]:
    """Gives its address."""
    port = free_port()
    flags = f"--host 127.0.0.1 --port {port} -c 12288 -np 1 -n 400 --temp 0 --jinja --offline --log-disable"
    flags += f" --threads {len(os.sched_getaffinity(0))}"
    command = [HOME / "build/bin/llama-server", "-m", HOME / f"{model}.gguf", *flags.split(), *MODELS[model]]
    with listening([str(part) for part in command], port):
        url = f"http://127.0.0.1:{port}"
        wait_until(lambda: httpx2.get(f"{url}/health", trust_env=False).is_success)
        yield url
