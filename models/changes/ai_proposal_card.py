import json
from collections import defaultdict

from odoo import models

from ...core.changes.preview import Item
from ...core.changes.status import tell_status
from ...core.flow import Json
from ...core.schema import ModelInfo
from .editing.execution import recipient_name
from .editing.gate import Gate
from .editing.outcome import no_outcome
from .editing.wording import Wording

MAX_LISTED = 10  # records of one model, in the outcome
RESULT_KEYS = ("is_undone", "kept", "remark", "action", "error", "removed_messages")


class AiProposal(models.Model):
    """A proposal as its reader may see it now."""

    _inherit = "ai.proposal"

    def get_card(self) -> Json:
        return {**self._card(), **self._undo_card(), "is_busy": self._is_busy()}

    def _card(self) -> Json:
        self.ensure_one()
        self.check_access("read")
        stored, is_own, gate = self._stored(), self.user_id == self.env.user, Gate(self.env)
        preview, results = stored.preview, stored.results or {}
        readable = self._readable([(result["model"], result["id"]) for result in results.values()])
        items = [_with_result(gate, item, results.get(item["key"]), readable) for item in preview["items"]]
        company = self.env["res.company"].browse(stored.request["context"]["allowed_company_ids"][0])
        shows_company = is_own and len(self.env.user.company_ids) > 1 and company in self.env.user.company_ids
        card = {
            "type": "proposal",
            "id": self.id,
            "revision": self.revision,
            "state": self.state,
            "is_own": is_own,
            "is_expired": self._is_expired(),
            "is_stale": self.is_stale,
            "url": f"/odoo/sam-proposals/{self.id}",
            # sudo: one of the user's own companies, which may be switched off in this tab
            "company": company.sudo().name if shows_company else None,
            "error": stored.error or None,
            "successor": self.successor_id.id or None,
            "corrections": preview["corrections"],
            "items": items,
            "skipped": stored.skipped or [],
            "selections": preview["selections"],
            "questions": [_question_card(question) for question in json.loads(stored.questions or "[]")],
            "outcome": self._outcome_card(gate),
            "left_out": preview["left_out"],
            **self._steps_card(),
        }
        if is_own:
            return card
        lines = [(line["model"], line.get("id")) for item in items for line in item["lines"]]
        return _for_auditor(gate, card, self._readable(lines))

    def _steps_card(self) -> Json:
        stored = self._stored()
        steps, numbers = json.loads(stored.steps), defaultdict(list)
        for number, step in enumerate(steps if stored.plan else (), 1):
            for key in step["keys"] if step["op"] != "attach" else ():
                numbers[key].append(number)
        calculations = [{"sql": step["sql"], "cautions": step["cautions"]} for step in steps if "sql" in step]
        return {
            "later": stored.plan["later"] if stored.plan else [],
            "steps": dict(numbers),
            "calculations": calculations,
        }

    def _outcome_card(self, gate: Gate) -> Json:
        """Besides the proposal's own records, which the card shows anyway."""
        stored = self._stored()
        outcome = stored.outcome or no_outcome()
        own = {(result["model"], result["id"]) for result in (stored.results or {}).values()}
        groups = []
        for kind in ("created", "changed"):
            for model, ids in outcome[kind].items():
                info = gate.access.schema(model)
                readable = self._readable([(model, id_) for id_ in ids if (model, id_) not in own])
                if info and readable:
                    records = [readable[key] for key in sorted(readable)]
                    first = [_record_card(gate, record) for record in records[:MAX_LISTED]]
                    ids = [record.id for record in records]
                    label = _kind_of(info, records[:MAX_LISTED])
                    groups.append({"kind": kind, "model": model, "label": label, "ids": ids, "first": first})
        about = self._readable([(email["model"], email["id"]) for email in outcome["emails"]])
        sent: list[Json] = []
        held: list[Json] = []
        for email in outcome["emails"]:
            if self.user_id == self.env.user or (email["model"], email["id"]) in about:
                shown = {"to": recipient_name(gate, email["to"]), "subject": email["subject"]}
                (held if email.get("held") else sent).append(shown)
        infos = {model: gate.access.schema(model) for model in outcome["deleted"]}
        deleted = [{"label": info.label, "count": outcome["deleted"][model]} for model, info in infos.items() if info]
        return {"groups": groups, "deleted": deleted, "emails": sent, "held": held}

    def _is_discreet(self) -> bool:
        """A dialog or an email may repeat an excluded field under another name, so the model is then told less."""
        return any(field for _model, field in self.env["ai.exclusion"]._excluded())

    def _status(self) -> str:
        """For the language model."""
        questions = json.loads(self._stored().questions or "[]")
        errors = [question["error"] for question in questions if question["state"] == "waiting"]
        errors.append((self._stored().plan or {}).get("error"))
        return tell_status(self._card(), list(filter(None, errors)), self._is_discreet())


def _with_result(gate: Gate, item: Item, result: Json | None, readable: dict) -> Json:
    if not result:
        return {**item, "result": None}
    record = readable.get((result["model"], result["id"]))
    shown = {key: result.get(key) for key in RESULT_KEYS}
    shown |= {"rows": result.get("rows", []), "exists": bool(record), "status": None}
    if record and result.get("is_pressed"):
        shown["status"] = _status_of(gate, record, result["status_field"])
    name = (record and (item["is_new"] or result.get("is_pressed")) and gate.access.name_of(record)) or item["name"]
    return {**item, "id": result["id"] or None, "name": name, "result": shown}


def _kind_of(info: ModelInfo, records: list[models.BaseModel]) -> str:
    """An invoice knows a better word for itself than its model's."""
    kinds = {str(record["type_name"] or info.label) for record in records if "type_name" in info.fields}
    return kinds.pop() if len(kinds) == 1 else info.label


def _record_card(gate: Gate, record: models.BaseModel) -> Json:
    facts = [_status_of(gate, record, "state"), Wording(gate).amount_of(record)]
    return {"id": record.id, "name": gate.access.name_of(record) or "", "facts": " · ".join(filter(None, facts))}


def _status_of(gate: Gate, record: models.BaseModel, name: str | None) -> str:
    """Where the record stands now, read back from it: a button's return value says nothing about that."""
    words = []
    if field := gate.fields_of(record._name).get(name or ""):
        value = record[field.name]
        words.append(value.display_name if field.relation else field.selection.get(value))
    if record._active_name and not record[record._active_name]:
        words.append(gate.env._("Archived"))
    return ", ".join(filter(None, words))


def _question_card(question: Json) -> Json:
    shown = {key: question[key] for key in ("key", "keys", "label", "state", "card", "answer", "remark")}
    return {**shown, "is_pause": not question["action"]}


def _for_auditor(gate: Gate, card: Json, readable_lines: dict) -> Json:
    """Reading the log gives no right to read a record or a field."""

    def cut(rows: list[Json], model: str) -> list[Json]:
        return [row for row in rows if row["field"] in gate.fields_of(model)]

    def cut_lines(holder: Json) -> list[Json]:
        lines = [line for line in holder["lines"] if line["field"] in gate.fields_of(holder["model"])]
        return [{**line, "rows": cut(line["rows"], line["model"])} for line in lines if gate.fields_of(line["model"])]

    def may_see(line: Json) -> bool:
        # Of a line that is gone, nobody can tell any more who might have read it.
        if (line["model"], line.get("id")) in readable_lines:
            return True
        return gate.env.is_system() and not gate.env[line["model"]].browse(line.get("id") or ()).exists()

    def cut_deed(deed: Json) -> Json:
        # The dialog that was really answered is among the questions.
        rows = [] if deed["kind"] in ("button", "message") else deed["rows"]
        return {**deed, "dialog": None, "may_email": [], "rows": rows}

    items = []
    for item in card["items"]:
        if not item["result"]:
            continue
        result: Json = {**item["result"], "action": None, "remark": "", "error": None}
        item = {**item, "result": result, "warnings": [], "facts": "", "recipients": []}
        if result["exists"]:
            result["rows"] = cut(result["rows"], item["model"])
            item |= {"rows": cut(item["rows"], item["model"]), "lines": list(filter(may_see, cut_lines(item)))}
            item["deeds"] = list(map(cut_deed, item["deeds"]))
        else:
            result["rows"] = []
            name = gate.env._("A record that is gone, or that you cannot read")
            item |= {"id": None, "name": name, "rows": [], "lines": [], "deeds": []}
        items.append(item)
    readable = {item["key"] for item in items if item["id"]}
    questions = []
    for question in card["questions"]:
        shown = question["card"] if readable.issuperset(question["keys"]) else None
        if shown:
            shown = {**shown, "rows": cut(shown["rows"], shown["model"]), "lines": cut_lines(shown)}
            shown |= {"texts": [], "warnings": []}
        questions.append({**question, "card": shown, "remark": ""})
    selections = [{**one, "deed": cut_deed(one["deed"])} for one in card["selections"]]
    hidden: Json = {"error": None, "corrections": [], "left_out": [], "skipped": [], "later": [], "calculations": []}
    return {**card, **hidden, "items": items, "selections": selections, "questions": questions}
