"""A real n8n on loopback, with a database of its own that is dropped afterwards."""

import json
import os
import secrets
import tempfile
import urllib.request
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from .. import home
from ..process import LOOPBACK, free_port, run, say, spawn, wait_until
from . import databases, programs
from .instance import Instance
from .n8n_packages import LICENCE, installed

N8N, NODE = "n8n@2.41.1", "nodejs=24"
# Each of these would call n8n's own services, or needs HTTPS.
SWITCHED_OFF = (
    *("N8N_DIAGNOSTICS_ENABLED", "N8N_VERSION_NOTIFICATIONS_ENABLED", "N8N_TEMPLATES_ENABLED"),
    *("N8N_DYNAMIC_BANNERS_ENABLED", "N8N_COMMUNITY_PACKAGES_ENABLED", "N8N_LICENSE_AUTO_RENEW_ENABLED"),
    "N8N_SECURE_COOKIE",
)
SCOPES = (
    *("workflow:create", "workflow:read", "workflow:list", "workflow:update", "workflow:delete"),
    *("workflow:activate", "workflow:deactivate"),
    *("execution:list", "execution:read", "credential:create"),
)
APP_HOSTS = ("*.googleapis.com", "slack.com", "api.airtable.com", "api.telegram.org", "api.hubapi.com")


@contextmanager
def running(odoo: Instance) -> Iterator[dict[str, str]]:
    """The variables that tell tests where n8n listens, and its API key."""
    node = programs.conda_environment(NODE) / "bin"
    path = os.pathsep.join([str(node), *os.get_exec_path()])
    folder = installed("n8n-server", N8N, f" (3 GB, about 10 minutes), {LICENCE}", node)
    port, log = free_port(), home.checkout_folder("logs") / "n8n.log"
    url = f"http://{LOOPBACK}:{port}"
    with databases.scratch(odoo) as database, tempfile.TemporaryDirectory() as user, log.open("w") as output:
        odoo.cluster.client("createdb", database)
        variables = {"PATH": path, "HOME": user, "N8N_USER_FOLDER": user, **_settings(odoo, database, port)}
        stand_ins = _stand_ins(Path(user))
        variables |= _through_proxy(stand_ins)
        say(f"Starting n8n. Its log is {log}")
        command = (node / "node", folder / "node_modules" / "n8n" / "bin" / "n8n", "start")
        with spawn(command, cwd=user, env=variables, stdout=output, stderr=output) as process:
            wait_until(lambda: "Editor is now accessible" in log.read_text(), process, "n8n", log, seconds=600)
            yield {"SAM_N8N_URL": url, "SAM_N8N_API_KEY": _api_key(url), **stand_ins}


def _stand_ins(folder: Path) -> dict[str, str]:
    """The port on which a test may stand in for every app, and the certificate that n8n trusts there."""
    certificate, key = folder / "stand-in.pem", folder / "stand-in.key"
    names = ",".join(f"DNS:{host}" for host in APP_HOSTS)
    request = ("req", "-x509", "-newkey", "rsa:2048", "-nodes", "-days", "1", "-subj", "/CN=stand-in")
    openssl = programs.require(programs.OPENSSL)
    run([openssl, *request, "-addext", f"subjectAltName={names}", "-out", certificate, "-keyout", key])
    return {
        "SAM_N8N_PROXY_PORT": str(free_port()),
        "SAM_N8N_PROXY_CERTIFICATE": str(certificate),
        "SAM_N8N_PROXY_KEY": str(key),
    }


def _through_proxy(stand_ins: dict[str, str]) -> dict[str, str]:
    """Whatever n8n sends beyond loopback goes to that port, so it reaches no real service."""
    proxy = f"http://{LOOPBACK}:{stand_ins['SAM_N8N_PROXY_PORT']}"
    return {
        **dict.fromkeys(("HTTP_PROXY", "HTTPS_PROXY"), proxy),
        "NO_PROXY": f"{LOOPBACK},localhost",
        "NODE_EXTRA_CA_CERTS": stand_ins["SAM_N8N_PROXY_CERTIFICATE"],
    }


def _settings(odoo: Instance, database: str, port: int) -> dict[str, str]:
    postgres = odoo.cluster.variables()
    return {
        **dict.fromkeys(SWITCHED_OFF, "false"),
        **dict.fromkeys(("N8N_HOST", "N8N_LISTEN_ADDRESS", "N8N_RUNNERS_BROKER_LISTEN_ADDRESS"), LOOPBACK),
        **{f"DB_POSTGRESDB_{name}": postgres[f"PG{name}"] for name in ("HOST", "PORT", "USER", "PASSWORD")},
        "DB_POSTGRESDB_DATABASE": database,
        "DB_TYPE": "postgresdb",
        "N8N_PORT": str(port),
        "N8N_RUNNERS_BROKER_PORT": str(free_port()),
        "N8N_DISABLED_MODULES": "mcp-registry,instance-ai",
    }


def _api_key(url: str) -> str:
    """A new n8n lets its first caller make the owner's account."""
    browser = urllib.request.build_opener(urllib.request.ProxyHandler({}), urllib.request.HTTPCookieProcessor())

    def post(path: str, **body: Any) -> Any:
        request = urllib.request.Request(f"{url}/rest/{path}", json.dumps(body).encode())
        request.add_header("Content-Type", "application/json")
        with browser.open(request, timeout=60) as answer:
            return json.load(answer)["data"]

    password = f"Sam1{secrets.token_hex(12)}"
    post("owner/setup", email="owner@example.com", firstName="Test", lastName="Owner", password=password)
    return post("api-keys", label="SAM tests", expiresAt=None, scopes=SCOPES)["rawApiKey"]
