"""An API with a private certificate authority."""

import json
import subprocess

from e2e.parts.footbridge import BINARY, report
from e2e.parts.nginx import nginx

SOURCE = json.dumps({"openapi": "3.1.0", "paths": {"/notes": {"get": {}}}})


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
        assert refused.returncode == 2 and "--ca-file" in refused.stderr
        assert report("call", "notes", "list_notes", "--ca-file", str(tmp_path / "ca.pem"), env=store) == [1]
