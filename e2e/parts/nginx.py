"""nginx with one worker."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from e2e.parts.processes import PROGRAMS, free_port, listening

SETTINGS = """
daemon off;
user {user};
master_process off;
pid {folder}/pid;
error_log stderr error;
events {{ worker_connections 1024; }}
http {{
    access_log off;
    keepalive_requests 100000000;
    default_type application/json;
    client_body_temp_path {folder}; proxy_temp_path {folder}; fastcgi_temp_path {folder};
    uwsgi_temp_path {folder}; scgi_temp_path {folder};
    {upstream}
    server {{ listen 127.0.0.1:{port} {listen}; location / {{ {location} }} }}
}}
"""
PROXY = """proxy_pass http://behind; proxy_http_version 1.1; proxy_set_header Connection "";
proxy_set_header Host $http_host; proxy_buffers 64 16k;"""


@contextmanager
def nginx(location: str, upstream: str = "", listen: str = "") -> Iterator[tuple[str, int]]:
    """Gives its address and its process id."""
    with tempfile.TemporaryDirectory() as folder:
        port, settings = free_port(), Path(folder, "nginx.conf")
        user = f"{Path(folder).owner()} {Path(folder).group()}"
        text = SETTINGS.format(
            user=user, folder=folder, port=port, location=location, upstream=upstream, listen=listen
        )
        settings.write_text(text)
        with listening([PROGRAMS / "nginx", "-e", "stderr", "-p", folder, "-c", settings], port) as process:
            yield f"http://127.0.0.1:{port}", process.pid


@contextmanager
def proxy(*urls: str) -> Iterator[tuple[str, int]]:
    servers = "".join(f"server {url.removeprefix('http://')} fail_timeout=1s;" for url in urls)
    with nginx(
        PROXY, f"upstream behind {{ {servers} keepalive 64; keepalive_requests 100000000; }}"
    ) as started:
        yield started
