import json
from typing import Any

from werkzeug.datastructures import FileStorage
from werkzeug.exceptions import Forbidden, UnprocessableEntity

from odoo import http
from odoo.exceptions import AccessError, UserError
from odoo.tools.osutil import clean_filename

from ..core.files.limits import MAX_FILE_BYTES, MEGABYTE
from ..core.location.url import to_id

XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"


class FilesController(http.Controller):
    @http.route("/sam/upload", type="http", auth="user", methods=["POST"], max_content_length=MAX_FILE_BYTES + MEGABYTE)
    def upload(self, file: Any = None, **_unknown: Any) -> http.Response:
        env = http.request.env
        if not isinstance(file, FileStorage):
            return http.request.make_json_response({"error": env._("The request holds no file.")}, status=400)
        try:
            with env.cr.savepoint():
                stored = env["ai.file"]._upload(file.filename or env._("File"), file.read())
        except UserError as error:
            return http.request.make_json_response({"error": str(error)}, status=422)
        return http.request.make_json_response(stored._as_json())

    @http.route("/sam/download/<int:message_id>", type="http", auth="user", methods=["POST"])
    def download(self, message_id: int, **_unknown: Any) -> http.Response:
        try:
            name, content = http.request.env["ai.download"]._workbook(to_id(message_id) or 0)
        except UserError as error:
            # In the form that the web client's download shows as a dialog.
            problem = {"code": 0, "message": str(error), "data": http.serialize_exception(error)}
            refusal = Forbidden if isinstance(error, AccessError) else UnprocessableEntity
            raise refusal(json.dumps(problem)) from None
        headers = [("Content-Type", XLSX), ("Content-Disposition", http.content_disposition(clean_filename(name)))]
        return http.request.make_response(content, headers)
