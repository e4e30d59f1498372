import json

from psycopg2.extras import Json

from odoo.sql_db import Cursor


def migrate(cr: Cursor, version: str) -> None:
    """Version 2 knew neither selections nor outcomes, and kept a dialog among an item's results."""
    cr.execute("SELECT id FROM ai_proposal WHERE NOT preview ? 'selections'")
    for (id_,) in cr.fetchall():
        cr.execute("SELECT state, preview, results, traces FROM ai_proposal WHERE id = %s", [id_])
        state, preview, results, traces = cr.fetchall()[0]
        preview |= {"selections": [], "corrections": [], "seconds": 1}
        skipped, questions = [], []
        for item in preview["items"]:
            item["recipients"] = []
            if results and item["key"] in results:
                questions += _renew_result(item, results[item["key"]], (traces or {}).get(item["key"]))
            elif results:
                skipped.append(item["key"])
        # An open one was previewed in another way, and read a percentage as a fraction.
        cr.execute(
            """UPDATE ai_proposal
               SET preview = %s, results = %s, traces = %s, skipped = %s, questions = %s, is_stale = is_stale OR %s
               WHERE id = %s""",
            [
                *(Json(value) if value else None for value in (preview, results, traces, skipped)),
                json.dumps(questions),
                state == "proposed",
                id_,
            ],
        )


def _renew_result(item: dict, result: dict, trace: dict | None) -> list[dict]:
    """Returns the dialog that its button opened, if any. Nobody saw how that ended."""
    result |= {"model": item["model"], "is_pressed": "action" in result}
    result["can_undo"] = bool(trace and (trace["posts"] or "after" in trace))
    if trace:
        trace["successors"] = None  # they were not counted
    result.pop("version", None)
    if not result.pop("opened_dialog", False):
        return []
    label = next(deed["label"] for deed in item["deeds"] if deed["kind"] == "button")
    question = {"key": item["key"], "keys": [item["key"]], "label": label, "state": "unknown", "card": None}
    return [{**question, "action": result.pop("action"), "answer": "", "remark": result.pop("remark", ""), "error": ""}]
