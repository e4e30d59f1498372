"""The Add button beside an invoice's outstanding credit. A widget draws it, so no view has it."""

from ....core.changes.preview import Row
from ....core.flow import Json, ToolError
from ....core.location.arch import Button
from ....core.names import fold
from ....core.text import to_json
from ...location.records.formats import NAMED_MONTH, Formats
from .form import Form
from .view import View

FIELD = "invoice_outstanding_credits_debits_widget"
METHOD = "js_assign_outstanding_line"


def credit_buttons(view: View) -> list[Button]:
    labels = (view.env._("Add Outstanding Credit"), view.env._("Add")) if FIELD in view.fields else ()
    return [
        Button(METHOD, label, "object", hidden_if=view.nodes(FIELD)[0].hidden_if, is_in_menu=True) for label in labels
    ]


def choose_credit(form: Form, values: Json) -> tuple[int, list[Row]]:
    """The id of the journal item that ``values`` name, and what the card shows of it."""
    env, credits = form.record.env, (form.record[FIELD] or {}).get("content", [])
    entries = {credit["id"]: env["account.move"].browse(credit["move_id"]).name for credit in credits}
    wanted = {fold(str(value)) for value in values.values()}
    meant = [
        credit
        for credit in credits
        if wanted <= {fold(name) for name in (entries[credit["id"]], credit["journal_name"], str(credit["id"]))}
    ]
    if len(meant) != 1:
        listed = [{"credit": entries[credit["id"]], "amount": credit["amount"]} for credit in credits]
        raise ToolError(f'Name one of its outstanding credits, as "values": {{"credit": ...}}: {to_json(listed)}')
    [credit], formats = meant, Formats(env, NAMED_MONTH)
    shown = {
        env._("Credit"): entries[credit["id"]],
        env._("Date"): formats.day(credit["date"]),
        env._("Outstanding"): formats.amount(credit["amount"], credit["currency_id"]),
    }
    return credit["id"], [Row(field="id", label=label, old=None, new=text, asked=True) for label, text in shown.items()]
