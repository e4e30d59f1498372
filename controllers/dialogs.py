from typing import Any

from odoo import http
from odoo.http import request

from odoo.addons.web.controllers.dataset import DataSet

from ..models.changes.ai_proposal_dialogs import DIALOG_KEY


class DialogButtons(DataSet):
    @http.route()
    def call_button(self, model: str, method: str, args: list, kwargs: dict, *more: Any, **named: Any) -> Any:
        """A dialog that a proposal's card opened is confirmed in one transaction with the proposal's record of it."""
        context = dict(kwargs.get("context") or {})
        mark = context.pop(DIALOG_KEY, None)
        if not mark:
            return super().call_button(model, method, args, kwargs, *more, **named)
        # They were for the dialog's fields, not for the records that it creates.
        context = {key: value for key, value in context.items() if key not in mark["defaults"]}
        call_button = super().call_button
        return (
            request.env["ai.proposal"]
            .browse(mark["proposal"])
            ._answer_in_odoo(
                mark["key"],
                mark["number"],
                request.env(context=context)[model].browse(args[0]),
                method,
                lambda: call_button(model, method, args, {**kwargs, "context": context}, *more, **named),
            )
        )
