from typing import Any

from odoo import api, models
from odoo.exceptions import AccessError
from odoo.fields import Domain
from odoo.tools import formatLang

from ...core.flow import Json, Request
from ...core.llm import local_model
from ...core.location.place import as_context, is_new_form
from ...core.location.screen import Screen
from ...core.location.url import to_id
from ...core.text import storable
from ..location.records.read_only import LIVE_SECONDS, read_only
from .search import mentioning

PAGER_LIMIT = 10_000  # where the web client's pager stops counting too
MAX_STARTERS = 4
EXCHANGES_A_PAGE = 30
CONVERSATIONS_A_PAGE = 40


class AiPanel(models.AbstractModel):
    """What the chat panel reads. Its methods serve the bundled panel only and are not a stable interface."""

    _name = "ai.panel"
    _description = "SAM Panel"

    @api.model
    @api.readonly
    def describe_screen(self, context_data: Json) -> Json:
        self._check_user()
        screen, flow, record_id = self.env["ai.flow"]._locate(context_data)
        self = self.with_env(flow.env)
        with read_only(self.env, LIVE_SECONDS, [screen.model]):
            self.env["ai.location.counts"]._count_screen(screen, PAGER_LIMIT)
        conversation = self.env["ai.conversation"]._of_record(flow, record_id) if record_id else None
        settings = self.env["ai.settings"]
        local_status = local_model.status(settings._variables())
        return {
            "place": self.env["ai.location.resolver"]._name_of(screen),
            "details": self._details(screen),
            "starters": self._starters(screen, is_general=not record_id)[:MAX_STARTERS],
            "record": record_id and f"{flow._record_model},{record_id}",
            "conversation_id": conversation.id if conversation else None,
            "notice": settings._unavailable() or local_status.message,
            "is_preparing": local_status.is_preparing,
            "reads_ahead": flow._key() == "sql" and flow._reads_ahead(),
        }

    @api.model
    def start_conversation(self, message: str, context_data: Json) -> int:
        """Called before a first message is sent: if that is stopped, no event may ever tell where it went."""
        self._check_user()
        _screen, flow, record_id = self.env["ai.flow"]._locate(context_data)
        return flow.env["ai.conversation"]._for_turn(Request(storable(message)), flow, record_id).id

    @api.model
    @api.readonly
    def list_conversations(self, search: str = "", offset: int = 0) -> Json:
        self._check_user()
        domain = Domain("message_ids", "!=", False)
        if search:
            domain &= mentioning(storable(search.strip()))
        found = self.env["ai.conversation"]._mine([domain], CONVERSATIONS_A_PAGE + 1, to_id(offset) or 0)
        conversations = found[:CONVERSATIONS_A_PAGE].read(["name", "last_date", "res_model", "res_id"])
        return {"conversations": conversations, "has_more": len(found) > CONVERSATIONS_A_PAGE}

    @api.model
    @api.readonly
    def load_conversation(
        self, conversation_id: int, before: int | None = None, after: int | None = None
    ) -> Json | None:
        """The newest exchanges between two ids. The last has the ``context_data`` to ask it again with."""
        self._check_user()
        if not (conversation := self.env["ai.conversation"]._with_id(conversation_id)):
            return None
        questions = conversation._questions(EXCHANGES_A_PAGE + 1, to_id(before))
        questions = questions.filtered(lambda question: question.id > (to_id(after) or 0))
        exchanges = [self.env["ai.exchange"]._of(question) for question in questions[:EXCHANGES_A_PAGE][::-1]]
        if exchanges:
            exchanges[-1]["context_data"] = as_context(questions[0].location or {})
        return {"exchanges": exchanges, "has_more": len(questions) > EXCHANGES_A_PAGE}

    @api.model
    def move_questions(self, keys: list[str], record_id: int) -> None:
        """They were asked on a new form, which is now saved as this record."""
        self._check_user()
        turns = self.env["ai.turn.gate"]._turns().search([("user_id", "=", self.env.uid), ("key", "in", keys)])
        for question in turns.question_id.filtered(lambda question: is_new_form(question.location or {})):
            context_data = {**as_context(question.location), "record_id": record_id}
            screen = self.env["ai.location.resolver"]._locate(context_data)
            question.location = self.env["ai.conversation"]._place(screen)

    @api.model
    def rename_conversation(self, conversation_id: int, name: str) -> bool:
        """Whether it still exists."""
        self._check_user()
        conversation = self.env["ai.conversation"]._with_id(conversation_id)
        conversation.name = storable(name)
        return bool(conversation)

    @api.model
    def delete_conversation(self, conversation_id: int) -> None:
        """Another tab may have been first."""
        self._check_user()
        self.env["ai.conversation"]._with_id(conversation_id).unlink()

    @api.model
    def remove_file(self, file_id: int) -> None:
        """One that was sent stays with its conversation."""
        self._check_user()
        self.env["ai.file"].search([("id", "=", to_id(file_id) or 0), ("conversation_id", "=", False)]).unlink()

    def _check_user(self) -> None:
        if not self.env["ai.toolbox"]._may_use():
            raise AccessError(self.env._("You have no access to SAM. An administrator can grant it."))

    def _details(self, screen: Screen) -> list[str]:
        env, count = self.env, screen.record_count
        rows = formatLang(env, count or 0, digits=0) + ("+" if screen.record_count_capped else "")
        ticked = rows if screen.all_selected else len(screen.selected_ids)
        dialog = env["ai.schema"]._describe(screen.dialog_model)
        details = [
            count is not None and (env._("1 row") if count == 1 else env._("%s rows", rows)),
            screen.filter_is_hidden and count is None and env._("the filter uses a field hidden from SAM"),
            ticked and env._("%s ticked", ticked),
            dialog and dialog.label,
        ]
        return [detail for detail in details if detail]

    def _starters(self, screen: Screen, is_general: bool) -> list[str]:
        env = self.env
        starters = list(env["ai.location.domain"]._specs()[screen.domain].starters)
        model = env["ai.schema"]._describe(screen.model)
        if not is_general or not model:
            return starters or [env._("What can you help me with?")]
        if screen.record_id:
            history = [env._("What happened here recently?")] if "message_ids" in model.fields else []
            return [env._("Summarise this record"), *history, env._("What can I do next with it?")]
        if screen.view_type == "form":
            return [env._("What do I need to fill in here?")]
        ticked = [env._("Summarise the ticked rows")] if screen.selected_ids or screen.all_selected else []
        return [*ticked, *self._grouping_starter(model, screen), *starters, env._("Summarise these")]

    def _grouping_starter(self, model: Any, screen: Screen) -> list[str]:
        fields = (model.fields[name] for name in self.env["ai.schema"]._layout(model, screen.views).ranked)
        field = next((field for field in fields if field.type in ("selection", "many2one") and field.groupable), None)
        return [self.env._("Count these by %s", field.label)] if field else []
