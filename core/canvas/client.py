"""n8n's public REST API."""

import json
import time
from dataclasses import dataclass, field
from http import HTTPStatus
from typing import Any
from urllib.parse import quote, urlsplit

import requests

from ..files.limits import MEGABYTE
from ..flow import Json
from ..text import json_object, shorten, storable
from ..translator import _lt
from .errors import N8nError
from .node_type import as_list
from .visibility import is_expression, lookup

TIMEOUT = 30  # seconds
MAX_ANSWER = 32 * MEGABYTE
MAX_LISTED = 250  # n8n lists no more at once
RUN_HEADER = "x-sam-test-run"
WEBHOOK_DELAYS = (0.5, 1, 2)  # seconds; n8n registers a webhook shortly after activation


class Refused(N8nError):
    """n8n has answered, with a reason."""


class NotFound(Refused):
    pass


class Forbidden(Refused):
    pass


class NoAnswer(N8nError):
    """n8n may have done what was asked."""


class TooLarge(NoAnswer):
    pass


REFUSALS: dict[int, type[N8nError]] = {
    HTTPStatus.NOT_FOUND: NotFound,
    HTTPStatus.METHOD_NOT_ALLOWED: NotFound,
    HTTPStatus.FORBIDDEN: Forbidden,
}


@dataclass(frozen=True)
class Client:
    url: str
    key: str = field(repr=False)

    def workflow(self, workflow_id: str) -> Json | None:
        """None if it was deleted or archived, which in n8n is the first step of deleting."""
        try:
            found = self._api("GET", f"workflows/{_segment(workflow_id)}")
        except NotFound:
            return None
        return None if found.get("isArchived") else found

    def marked_workflow(self, name: str, mark: str) -> Json | None:
        """The workflow that ``save`` gave this mark, if the key may list workflows."""
        query = {"name": name, "limit": 250, "excludePinnedData": "true"}
        try:
            found = self._api("GET", "workflows", "data", params=query)["data"]
        except Forbidden:
            return None
        return next((row for row in found if lookup(row, "staticData.sam") == mark and not row.get("isArchived")), None)

    def save(self, body: Json, workflow_id: str | None, mark: str = "") -> Json:
        """n8n chooses a new workflow's id, so the mark is all there is to find it by if the answer is lost."""
        if workflow_id:
            return self._api("PUT", f"workflows/{_segment(workflow_id)}", json=body)
        return self._api("POST", "workflows", json=body | {"staticData": {"sam": mark}})

    def set_active(self, workflow_id: str, active: bool) -> Json:
        action, former = ("publish", "activate") if active else ("unpublish", "deactivate")
        try:
            return self._api("POST", f"workflows/{_segment(workflow_id)}/{action}", json={})
        except NotFound:  # an older n8n
            return self._api("POST", f"workflows/{_segment(workflow_id)}/{former}", json={})

    def execution_ids(self, workflow_id: str, limit: int = MAX_LISTED) -> list[str]:
        """The latest, oldest first. n8n lists the running ones only apart. They are read first, as they may end."""
        ids: set[str] = set()
        for status in ("running", None):
            query = {"workflowId": workflow_id, "limit": limit, "status": status}
            ids.update(str(row["id"]) for row in self._api("GET", "executions", "data", params=query)["data"])
        return sorted(ids, key=lambda text: (len(text), text))[-limit:]

    def execution(self, execution_id: str) -> Json:
        path = f"executions/{_segment(execution_id)}"
        try:
            return self._api("GET", path, params={"includeData": "true"})
        except TooLarge:
            return self._api("GET", path)

    def call_webhook(self, method: str, path: str, payload: Json, token: str) -> tuple[int, str]:
        """The API key is not sent: a workflow can read the headers of its caller."""
        if is_expression(method) or is_expression(path):
            raise N8nError(_lt("The webhook's method or path is an expression, so SAM cannot tell what to call."))
        if any(part in (".", "..") or part.startswith(":") for part in path.split("/")):
            raise N8nError(_lt('SAM cannot call the webhook path "%(path)s".', path=shorten(path)))
        data = {"params": _query(payload)} if method in ("GET", "HEAD") else {"json": payload}
        for delay in (*WEBHOOK_DELAYS, 0):
            status, content = self._send(method, f"webhook/{quote(path)}", headers={RUN_HEADER: token}, **data)
            if status != HTTPStatus.NOT_FOUND or b"not registered" not in content:
                break
            time.sleep(delay)
        return status, storable(shorten(content[:8000].decode(errors="replace"), 2000))

    def _api(self, method: str, path: str, expected: str = "id", **options: Any) -> Json:
        if not self.key.isascii() or not self.key.isprintable():
            raise N8nError(_lt("The n8n API key holds characters that no key has. Copy it again."))
        status, content = self._send(method, f"api/v1/{path}", headers={"X-N8N-API-KEY": self.key}, **options)
        answer = json_object(content) or {}
        if status == HTTPStatus.UNAUTHORIZED:
            raise N8nError(_lt("n8n did not accept the API key. Check it in Settings."))
        if status >= HTTPStatus.MULTIPLE_CHOICES and answer.get("message"):
            message = storable(shorten(str(answer["message"]).replace(self.key, "…"), 2000))
            raise REFUSALS.get(status, Refused)(_lt("n8n says: %(message)s", message=message))
        if status >= HTTPStatus.MULTIPLE_CHOICES or expected not in answer:
            where = {"host": self.host, "status": status}
            raise N8nError(
                _lt("%(host)s does not answer as n8n does (HTTP %(status)s). Check the URL in Settings.", **where)
            )
        return answer

    @property
    def host(self) -> str:
        return urlsplit(self.url).netloc.rpartition("@")[2]

    def _send(self, method: str, path: str, **options: Any) -> tuple[int, bytes]:
        """Redirects are not followed, as they would carry the key to another host."""
        url = f"{self.url}/{path}"
        try:
            with requests.request(
                method, url, timeout=TIMEOUT, allow_redirects=False, stream=True, **options
            ) as answer:
                return answer.status_code, _bounded(answer)
        except requests.Timeout as error:
            raise NoAnswer(_lt("n8n at %(host)s did not answer in time.", host=self.host)) from error
        except requests.RequestException as error:
            where = {"host": self.host, "cause": type(error).__name__}
            raise NoAnswer(_lt("n8n at %(host)s cannot be reached (%(cause)s).", **where)) from error


def base_url(text: str) -> str:
    url = text.strip().rstrip("/").removesuffix("/api/v1")
    try:
        parts = urlsplit(url)
    except ValueError:
        parts = urlsplit("")
    if parts.scheme not in ("http", "https") or not parts.hostname or parts.query or parts.fragment:
        raise N8nError(_lt("The n8n URL must look like https://n8n.example.com"))
    return url


def webhook_url(server: str, path: str) -> str:
    parts = urlsplit(base_url(server))
    host = parts.netloc.rpartition("@")[2]  # without the login of a proxy
    return f"{parts.scheme}://{host}{parts.path}/webhook/{quote(path, safe='/:')}"


def same_server(one: str, other: str) -> bool:
    """Whether two URLs differ only in their spelling."""
    return _spelling(one) == _spelling(other)


def _spelling(url: str) -> tuple[str, str]:
    parts = urlsplit(url.strip().rstrip("/").removesuffix("/api/v1"))
    default_port = ":443" if parts.scheme == "https" else ":80"
    return parts.netloc.rpartition("@")[2].lower().removesuffix(default_port), parts.path.rstrip("/")


def _query(payload: Json) -> Json:
    """A query holds only texts, and a list as a name that is repeated."""
    query = {}
    for name, value in payload.items():
        items = as_list(value)
        if not items or not all(isinstance(item, str | int | float) for item in items):
            raise N8nError(
                _lt('This webhook takes GET, whose query cannot hold "%(name)s". Use plain values.', name=shorten(name))
            )
        query[name] = [item if isinstance(item, str) else json.dumps(item) for item in items]
    return query


def _segment(text: str) -> str:
    return quote(text, safe="")


def _bounded(answer: requests.Response) -> bytes:
    content = bytearray()
    for chunk in answer.iter_content(64 * 1024):
        content += chunk
        if len(content) > MAX_ANSWER:
            raise TooLarge(_lt("n8n's answer is larger than %(limit)s MB.", limit=MAX_ANSWER // MEGABYTE))
    return bytes(content)
