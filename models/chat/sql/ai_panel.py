from typing import Any

from odoo import api, models
from odoo.exceptions import UserError

from ....core.flow import Json
from ....core.llm import history
from ....core.llm.assembly import new_call
from ....core.llm.types import Reply
from ....core.location.url import to_id
from ....core.text import to_json
from .wording import Wording


class AiPanel(models.AbstractModel):
    _inherit = "ai.panel"

    @api.model
    def choose(self, question_id: int, index: int) -> Json:
        """Runs one of the readings that an answer offered, on the rows that were asked about. No model takes part."""
        self._check_user()
        question = self.env["ai.message"].search([("id", "=", to_id(question_id) or 0)])
        memo = question.reply_ids[-1:].memo or {}
        if index not in range(len(memo.get("options", ()))):
            raise UserError(self.env._("This choice is no longer there. Ask again."))
        option, context = memo["options"][index], question._tool_context()
        result = self.env["ai.toolbox"]._call(option["tool"], option["arguments"], context)
        if result.failed:
            raise UserError(option.get("refusal") or self.env._("That can no longer be answered. Ask again."))
        env = self.env["ai.sam.user"]._env(context.company_ids)
        outcome, call = Wording(env, option, result).outcome(), new_call(option["tool"], to_json(option["arguments"]))
        step = self.env["ai.flow.sql"]._step_of(result, option["label"])
        # sudo: users only read messages; these replies are to the user's own question
        question.reply_ids.sudo().unlink()
        exchange = {"conversation_id": question.conversation_id.id, "question_id": question.id}
        result_message = {**history.tool_message(call["id"], result.data), "step": step}
        answer = {"role": "assistant", "content": outcome.message, "verdict": outcome.verdict}
        answer["memo"] = memo | {"chosen": index, "sql": option.get("sql")}
        question._reply(exchange, Reply(calls=[call]).as_message(), result_message, answer)
        return self.env["ai.exchange"]._of(question)


class AiExchange(models.AbstractModel):
    _inherit = "ai.exchange"

    def _of(self, question: Any) -> Json:
        exchange, memo = super()._of(question), question.reply_ids[-1:].memo or {}
        if options := [{"label": option["label"]} for option in memo.get("options", ())]:
            part = {"type": "choices", "id": question.id, "options": options, "chosen": memo.get("chosen")}
            exchange["parts"].append(part)
        return exchange
