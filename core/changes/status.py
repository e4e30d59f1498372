"""What became of a proposal, told to the language model from its card."""

from ..flow import Json
from ..secrets import strip_tokens
from ..text import shorten
from .preview import tell_dialog, tell_recipient, tell_rows

MAX_TOLD = 5
MAX_LENGTH = 600


def tell_status(card: Json, errors: list[str], is_discreet: bool) -> str:
    """``errors`` say why values could not be entered in a dialog."""
    if card["state"] == "proposed":
        return _tell_open(card)
    if card["state"] == "discarded":
        return f"The user {'cancelled its dialog' if card['questions'] else 'discarded it'}. Nothing was changed."
    done = [item for item in card["items"] if item["result"] and not item["result"]["error"]]
    share = f"for {len(done)} of {len(card['items'])} records"
    opening = {
        "running": f"It is being applied, and is done {share}.",
        "waiting": "The user pressed Apply, but it waits for their answer on the card, so its work is not done.",
        "applied": f"The user applied it, {share}.",
        "undone": f"The user applied it and then undid it, {share}.",
    }[card["state"]]
    remarks = [
        [card["error"], *errors],
        [_tell_question(question, is_discreet) for question in card["questions"]],
        [_tell_item(item) for item in card["items"] if item["result"]],
        [f"Step {step['number']} has not been done." for step in card["later"]],
        [_tell_group(group) for group in card["outcome"]["groups"]],
        [f"Odoo deleted {group['count']} of {group['label']}." for group in card["outcome"]["deleted"]],
        [f"An email went to {tell_recipient(email['to'], is_discreet)}." for email in card["outcome"]["emails"]],
        [
            f"Odoo's email to {tell_recipient(email['to'], is_discreet)} is not sent unless the user presses Send."
            for email in card["outcome"]["held"]
        ],
    ]
    told = [_brief(remark) for kind in remarks for remark in list(filter(None, kind))[:MAX_TOLD]]
    return " ".join([opening, *told])


def _tell_open(card: Json) -> str:
    if card["is_expired"]:
        return "It expired unapplied. Nothing was changed."
    if card["error"]:
        return f"The user tried to apply it, and nothing was changed: {_brief(card['error'])}"
    status = "Not applied: nothing has changed yet. The user must press Apply; saying yes does nothing."
    if card["corrections"]:
        return (
            f"{status} A first attempt was rolled back, and the card now says: {_brief(' '.join(card['corrections']))}"
        )
    return status


def _tell_question(question: Json, is_discreet: bool) -> str:
    if question["is_pause"]:
        endings = {"waiting": "waits for the user's Continue", "completed": "was continued"}
        return f"{question['label']} {endings.get(question['state'], 'was cancelled')}."
    if question["state"] == "completed":
        return f"The dialog of {question['label']} was completed with {question['answer']}."
    if question["state"] == "waiting":
        return f"Waiting: {tell_dialog(question['card'], is_discreet)}."
    if question["state"] == "cancelled":
        return f"The dialog of {question['label']} was cancelled, so that step was not done."
    return f"It is not known whether the dialog of {question['label']} was completed."


def _tell_item(item: Json) -> str:
    result = item["result"]
    remarks = [result["error"], result["remark"], *(result["kept"] or ())]
    if item["is_new"] and result["exists"]:
        remarks.append(f"It has the id {item['id']}.")
    if result["status"]:
        remarks.append(f"It is now: {result['status']}.")
    remarks += [f"{row}." for row in tell_rows(result["rows"])]
    told = " ".join(filter(None, remarks))
    return told and f"{shorten(item['name'])}: {told}"


def _tell_group(group: Json) -> str:
    first = "; ".join(f"{one['name']} (id {one['id']}) {one['facts']}".strip() for one in group["first"][:MAX_TOLD])
    return f"{group['kind'].capitalize()} {len(group['ids'])} of {group['model']}: {first}."


def _brief(text: str) -> str:
    return shorten(strip_tokens(text), MAX_LENGTH)
