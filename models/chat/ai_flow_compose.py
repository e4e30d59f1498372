from dataclasses import dataclass

from odoo import fields, models

from ...core.chat import instructions
from ...core.chat.claims import Glossary, figures_in
from ...core.chat.figures import Evidence, check
from ...core.flow import Brief, Events, Json, Outcome, ToolResult, TurnError
from ...core.llm.fence import delimit
from ...core.llm.types import Prompt, Reply
from ...core.text import to_json
from ...core.turns.turn import Turn
from . import evidence
from .ai_flow_assistant import SMALL_PARAMETERS

MAX_MESSAGES = 6


@dataclass(frozen=True)
class Plan:
    prompt: Prompt
    evidence: list[Evidence]
    glossary: Glossary


class AiFlowCompose(models.AbstractModel):
    """Drafts or rewrites the text in a chatter's composer. It has no tools, and stores and sends nothing."""

    _name = "ai.flow.compose"
    _inherit = ["ai.flow"]
    _description = "SAM Composer Flow"

    def _settings_key(self) -> str:
        return "assistant"

    def _prepare(self, brief: Brief) -> Plan:
        screen, record = brief.screen, brief.introspection["knowledge"]["record"]
        if not record:
            raise TurnError("forbidden", self.env._("SAM cannot read this record."))
        payload = brief.request.payload or {}
        draft, is_note = payload["draft"], payload["is_note"]
        thread = self._thread(brief, is_note).data.get("records", [])
        if not draft and not thread:
            raise TurnError("invalid_input", self.env._("There is no message to answer. Type a few words first."))
        model = self.env["ai.schema"]._describe(screen.model)
        known = [evidence.of_screen(brief.introspection, model), Evidence([*figures_in(draft)])]
        if is_note:  # it may report what a customer claims, which an email must not confirm unchecked
            known.append(Evidence([figure for message in thread for figure in figures_in(message["body"] or "")]))
        now = fields.Datetime.context_timestamp(self, fields.Datetime.now())
        facts = [
            f"Today is {now:%A %Y-%m-%d}.",
            f"Record ({brief.introspection['knowledge']['model_label']}): {delimit(to_json(record['summary']))}",
        ]
        if lists := list(self.env["ai.schema"]._layout(model).lines):
            lines = self._look_up(brief, "odoo_read", {"model": model.name, "ids": [screen.record_id], "fields": lists})
            if not lines.failed:
                facts.append(f"Its lines: {delimit(to_json(lines.data))}")
                known.append(evidence.of_result(lines))
        facts.append(f"Its latest messages, newest first: {delimit(to_json(thread))}")
        author, company = delimit(self.env.user.name), delimit(self.env.company.name)
        system = instructions.compose(author, company, self._language(brief, is_note), is_note)
        messages = [
            {"role": "system", "content": "\n\n".join([system, *facts])},
            {"role": "user", "content": instructions.compose_request(draft, is_note)},
        ]
        return Plan(
            Prompt(messages, parameters=SMALL_PARAMETERS if brief.profile.is_small else {}),
            known,
            self.env["ai.glossary"]._for_screen(screen.model, screen.title),
        )

    def _thread(self, brief: Brief, is_note: bool) -> ToolResult:
        """What goes to a customer is drafted without the internal notes."""
        domain = [["model", "=", brief.screen.model], ["res_id", "=", brief.screen.record_id]]
        domain += [["message_type", "in", ["email", "comment"]]]
        if not is_note:
            domain += [["is_internal", "=", False], ["subtype_id.internal", "=", False]]
        arguments: Json = {"model": "mail.message", "domain": domain, "fields": ["date", "author_id", "body"]}
        arguments |= {"order": "id desc", "limit": MAX_MESSAGES, "show": False}
        return self._look_up(brief, "odoo_search", arguments)

    def _look_up(self, brief: Brief, tool: str, arguments: Json) -> ToolResult:
        toolbox = self.env["ai.toolbox"]
        context = toolbox._tool_context()
        context.is_admitted, context.text_size = True, brief.profile.result_characters // MAX_MESSAGES
        return toolbox._call(tool, arguments, context)

    def _language(self, brief: Brief, is_note: bool) -> str:
        record = self.env[str(brief.screen.model)].browse(brief.screen.record_id)
        # sudo: Odoo words its own emails in the language of a contact that the user may not open
        customer = record.sudo()._mail_get_partners()[record.id][:1] if hasattr(record, "message_post") else None
        is_excluded = {("res.partner", "lang"), ("res.partner", None)} & self.env["ai.exclusion"]._excluded()
        code = self.env.lang if is_note or is_excluded or not customer else customer.lang
        return dict(self.env["res.lang"].get_installed()).get(code, "English")

    @classmethod
    def _run(cls, plan: Plan, turn: Turn) -> Events[Reply]:
        return (yield from turn.complete(plan.prompt))

    def _apply(self, plan: Plan, answer: Reply) -> Outcome:
        if answer.is_cut_off:
            raise TurnError("invalid_input", self.env._("The text is too long for the model to write out."))
        text = answer.text.strip()
        return Outcome(text, {"unverified": check(text, plan.evidence, plan.glossary).unverified})
