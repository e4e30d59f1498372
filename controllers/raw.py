"""For routes with a protocol of their own. Odoo's dispatchers read the body themselves, and word failures their way."""

from collections.abc import Callable
from http import HTTPStatus
from typing import Any

from werkzeug.exceptions import ClientDisconnected, RequestEntityTooLarge

from odoo import http
from odoo.http import Response, request

from ..core.flow import Json

UNEXPECTED = "Unexpected server error. The server's log has the cause."


class RawDispatcher(http.Dispatcher):
    routing_type = "sam_raw"

    @classmethod
    def is_compatible_with(cls, request: Any) -> bool:
        return True

    def dispatch(self, endpoint: Callable[..., Response], args: Json) -> Response:
        self.request.params = args
        return self.request.registry["ir.http"]._dispatch(endpoint)


def read_body(limit: int, refusal: Callable[[str, HTTPStatus], Exception]) -> bytes:
    # Werkzeug cuts a chunked body off silently at the limit, so one more byte is read to tell.
    request.httprequest.max_content_length = limit + 1
    too_large = refusal(f"the body is too large: the limit is {limit} bytes", HTTPStatus.REQUEST_ENTITY_TOO_LARGE)
    # Before 2.3, which is what Odoo pins for Python 3.11, Werkzeug limits only forms.
    if (request.httprequest.content_length or 0) > limit:
        raise too_large
    try:
        body = request.httprequest.get_data()
    except ClientDisconnected:
        raise refusal("the body was cut off", HTTPStatus.BAD_REQUEST) from None
    except RequestEntityTooLarge:
        raise too_large from None
    if len(body) > limit:
        raise too_large
    return body
