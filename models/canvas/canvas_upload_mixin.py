from typing import Literal

from odoo import api, models

from ...core.files.limits import check_size
from ...core.flow import Json
from ..tools.errors import for_user


class CanvasUploadMixin(models.AbstractModel):
    """A wizard with a ``file`` or a pasted ``text``. Too large a one is refused before it is decoded or stored."""

    _name = "canvas.upload.mixin"
    _description = "Upload of a Bounded Size"
    _max_upload = 0  # bytes

    @api.model_create_multi
    def create(self, vals_list: list[Json]) -> "CanvasUploadMixin":
        for values in vals_list:
            self._check_upload(values)
        return super().create(vals_list)

    def write(self, vals: Json) -> Literal[True]:
        self._check_upload(vals)
        return super().write(vals)

    def _check_upload(self, values: Json) -> None:
        decoded = len(values.get("file") or "") * 3 // 4 - 2  # base64 pads with up to two characters
        with for_user(self.env):
            check_size(max(decoded, len(values.get("text") or "")), self._max_upload)
