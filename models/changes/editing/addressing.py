"""Fixes the records of each step when it is proposed, so that no row which joins a filter later changes unseen."""

import re

from odoo.fields import Domain

from ....core.changes import plan
from ....core.changes.arguments import MAX_MESSAGES, MAX_RECORDS, Reference, Step
from ....core.chat.figures import Evidence, check
from ....core.flow import Json, ToolError
from ....core.location.url import to_id
from ....core.schema import NUMERIC
from ....core.tools.arguments import QueryArguments
from ....core.tools.context import ToolContext
from ....core.tools.kinds import Figure, kind_of
from ...location.records.access import Access
from ...location.records.domains import parse_domain
from ...location.records.read_only import read_only
from ...tools.query.rows import Rows
from .computed import computed_rows
from .gate import Gate
from .planner import id_of, key_of

QUOTED = re.compile(r"'((?:[^']|'')*)'")
PLACEHOLDER = re.compile(r"%[-+,.\d]*[a-zA-Z]")  # of printf()


class Addressing:
    def __init__(self, access: Access, context: ToolContext) -> None:
        self.access = access
        self.context = context
        self.env = access.env
        self.gate = Gate(access.env)
        self.stored: list[Json] = []

    def address(self, steps: list[Step]) -> list[Json]:
        """The steps as a proposal stores them."""
        for number, step in enumerate(steps, 1):
            step.model = self.gate.require(self.access.require(step.model).name).name
            _check_shape(step)
            stored: Json = {"op": step.op, "model": step.model, "name": step.name, "values": step.values}
            for earlier in plan.references(step.values):
                self._creating(earlier)
            if step.rows:
                stored |= self._computed(number, step)
            else:
                with read_only(self.env, self.env["ai.toolbox"]._timeout()):
                    stored |= self._records(number, step)
            if step.op == "message":
                with read_only(self.env, self.env["ai.toolbox"]._timeout()):
                    stored["unverified"] = self._unverified(stored)
            self.stored.append(stored)
        self._check_whole()
        first_later = plan.first_later(self.stored)
        later = self.stored[first_later:]
        for index, step in enumerate(steps):
            for id_ in _files_for(step, steps, self.context):
                where = {key: value for key, value in self.stored[index].items() if key in ("model", "keys", "source")}
                self.stored.append({"op": "attach", **where, "name": None, "values": {"id": id_}})
                later += self.stored[-1:] if index >= first_later else []
        for stored in later:
            stored["later"], stored["keys"] = stored["keys"], []
        return self.stored

    def _records(self, number: int, step: Step) -> Json:
        if step.op == "create":
            return {"keys": [f"new,{number}"]}
        if isinstance(step.ids, Reference):
            return self._made_by(step.ids.step, step)
        created = [one for one in self.stored if one["op"] == "create" and one["model"] == step.model]
        if created and not _names_rows(step):
            return {"keys": created[-1]["keys"]}
        ids = self._find_ids(step)
        # A button may draw numbers, so the oldest record goes first.
        return {"keys": [key_of(step.model, id_) for id_ in (sorted(ids) if step.op == "button" else ids)]}

    def _made_by(self, number: int, step: Step) -> Json:
        earlier = self.stored[number - 1] if 0 < number <= len(self.stored) else {}
        # Such a step creates nothing, so only its own records can be meant.
        if earlier.get("op") == "update" and earlier["model"] == step.model and not _has_filter(step):
            return {name: earlier[name] for name in ("keys", "source", "domain") if name in earlier}
        maker = self._creating(number)
        if maker["op"] == "create" and maker["model"] not in (step.model, *self.env[step.model]._inherits):
            raise ToolError(f"Step {number} creates a {maker['model']}, not a {step.model}.")
        if maker["op"] == "create" and maker["model"] == step.model and not _has_filter(step):
            return {"keys": maker["keys"]}
        query = {"model": step.model, "domain": step.domain, "scope": "all", "include_archived": True}
        rows = Rows(self.access, QueryArguments.model_validate(query), self.context)
        return {"keys": [], "source": number, "domain": rows.domain}

    def _creating(self, number: int) -> Json:
        if not 0 < number <= len(self.stored) or self.stored[number - 1]["op"] not in ("create", "button"):
            raise ToolError(
                f'{{"step": {number}}} stands for what an earlier create or button step creates, counted from 1. '
                "For the records that a step only changed, repeat its ids or its domain."
            )
        return self.stored[number - 1]

    def _computed(self, number: int, step: Step) -> Json:
        rows, cautions = computed_rows(self.gate, step, self.context)
        if step.op == "create":
            each = {f"new,{number},{position}": row for position, row in enumerate(rows, 1)}
        else:
            each = {key_of(step.model, row.pop("id")): row for row in rows}
            with read_only(self.env, self.env["ai.toolbox"]._timeout()):
                self._find_ids(step.model_copy(update={"ids": list(map(id_of, each))}))
        return {"keys": list(each), "each": each, "sql": step.rows and step.rows.sql, "cautions": cautions}

    def _find_ids(self, step: Step) -> list[int]:
        model, screen = step.model, self.context.screen_of(step.model)
        ids = step.ids if isinstance(step.ids, list) else None
        # Some models fill in every key. An empty list alone still means no rows, never all.
        if not ids and (step.scope in ("screen", "selection") or _has_filter(step)):
            ids = None
        if not _names_rows(step) and not (screen and screen.record_id):
            raise ToolError(f'No {model} is open. Say which: ids, or scope and domain, or "ids": {{"step": n}}.')
        active = self.env[model]._active_name
        query = {
            "model": model,
            "domain": step.domain,
            "scope": step.scope if ids is None else "all",
            "include_archived": ids is not None or bool(active and step.values.get(active)),
        }
        rows = Rows(self.access, QueryArguments.model_validate(query), self.context)
        domain = Domain(rows.domain)
        if ids is not None:
            domain &= Domain("id", "in", list(filter(to_id, ids[: MAX_RECORDS + 1])))
        found = rows.records.search(domain, limit=MAX_RECORDS + 1).ids
        if len(found) <= MAX_RECORDS and not rows.filter and (unseen := sorted(set(ids or ()) - set(found))):
            raise ToolError(f"{model} ids {unseen[:20]} are not among those this user can see. Use odoo_search.")
        if not found:
            raise ToolError(f"No {model} that this user can see fits scope {rows.scope!r} and that domain.")
        return found

    def _unverified(self, step: Json) -> dict[str, list[str]]:
        """By the id of each record, or "False" for one to come: the figures that neither it nor a result holds."""
        texts = [str(step["values"].get(name) or "") for name in ("subject", "body")]
        # The server computes the figures of rows, but the model types what stands in quotes.
        texts += [PLACEHOLDER.sub(" ", quoted) for quoted in QUOTED.findall(step.get("sql", ""))]
        text = "\n\n".join(texts)
        doubtful = self.context.unverified(text) if self.context.unverified else check(text, []).unverified
        records = self.env[step["model"]].browse(id_of(key) for key in step["keys"] if not key.startswith("new,"))
        fields = [one for one in self.gate.fields_of(records._name).values() if one.type in NUMERIC and one.stored]
        unverified = {"False": doubtful}
        for record in records[: MAX_MESSAGES if doubtful else 0]:
            own = Evidence(names=[self.access.name_of(record) or ""])
            for field in (field for field in fields if field.type != "integer" and not field.is_private):
                currency = record[field.currency_field].mapped("name") if field.currency_field else ()
                own.figures.append(Figure(record[field.name], kind_of(field), tuple(currency)))
            unverified[str(record.id)] = [one for one in check(text, [own]).unverified if one in doubtful]
        return unverified

    def _check_whole(self) -> None:
        if len({key for step in self.stored for key in step["keys"]}) > MAX_RECORDS:
            raise ToolError(f"One proposal changes at most {MAX_RECORDS} records. Narrow it, or tell the user so.")
        messages = [step for step in self.stored if step["op"] == "message"]
        if sum(len(step["keys"]) for step in messages) > MAX_MESSAGES:
            raise ToolError(f"One proposal sends at most {MAX_MESSAGES} messages. Narrow it, or tell the user so.")
        given = [[step["values"], *step.get("each", {}).values()] for step in self.stored if step["op"] != "message"]
        if messages and any("email" in name.lower() for name in plan.field_names(given)):
            raise ToolError(
                "A proposal cannot both set an email address and send a message, since recipients never come from "
                "you. Propose the message once the address is saved."
            )


def _check_shape(step: Step) -> None:
    if step.op == "button" and not step.name:
        raise ToolError('A button step needs "name": the label of the button.')
    if step.op in ("create", "update") and not (step.values or step.attach or step.rows):
        raise ToolError(f'A step to {step.op} needs "values" or "rows".')
    if step.op == "create" and (step.ids or _has_filter(step)):
        raise ToolError("A step that creates takes no ids or domain. To add a line, update the record that has it.")
    if step.rows and (step.op == "button" or step.ids or _has_filter(step)):
        raise ToolError('"rows" picks the records itself, so it takes no ids or domain. A button takes no rows.')


def _files_for(step: Step, steps: list[Step], context: ToolContext) -> list[int]:
    """Unless the model says otherwise, the one record that is made from a message's one document keeps it."""
    if step.attach is None:
        creating = [other for other in steps if other.op == "create"]
        is_only_creation = creating == [step] and not step.rows
        return [context.document_id] if context.document_id and is_only_creation else []
    if step.attach and step.op == "message":
        raise ToolError('A message takes no files of the conversation. Its "name" attaches an entry of the Print menu.')
    if unknown := set(step.attach) - set(context.file_ids):
        raise ToolError(
            f"attach takes the ids of files that the user added to this conversation, not {sorted(unknown)}."
        )
    return list(dict.fromkeys(step.attach))


def _names_rows(step: Step) -> bool:
    return step.ids is not None or bool(step.scope) or _has_filter(step)


def _has_filter(step: Step) -> bool:
    return not parse_domain(step.domain).is_true()
