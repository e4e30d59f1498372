import logging

from odoo import api, fields, models
from odoo.exceptions import UserError
from odoo.service.model import PG_CONCURRENCY_EXCEPTIONS_TO_RETRY

from ...core.flow import Json
from .ai_proposal_apply import MAX_CORRECTIONS, REQUEST_SECONDS
from .editing.guards import PartlyCommitted, all_or_nothing
from .editing.verify import Untrue

_logger = logging.getLogger(__name__)

MAX_ATTEMPTS = 3


class AiProposal(models.Model):
    """The rest of a proposal that one request could not finish. Each batch is committed by itself."""

    _inherit = "ai.proposal"

    attempts = fields.Integer(help="How often the next batch was begun. One that is killed cannot say so itself.")

    @api.model
    def _cron_apply(self) -> None:
        cron = self.env["ir.cron"]
        while proposals := self.search([("state", "=", "running")], order="write_date, id"):
            remaining = sum(len(proposal._remaining()) for proposal in proposals)
            done = 0
            try:
                proposals[0]._stored().attempts += 1
                cron._commit_progress(remaining=remaining)
                done = proposals[0]._advance()
                self.env.cr.flush()
            except PG_CONCURRENCY_EXCEPTIONS_TO_RETRY:
                self.env.cr.rollback()
            if not cron._commit_progress(done):
                return

    def _advance(self) -> int:
        """One batch, as the owner. Returns how many records it dealt with."""
        if not self.user_id.active:
            self._conclude()
            return 0
        self = self.with_user(self.user_id)
        self._lock()
        if self.state != "running":
            return 0
        # After an attempt that did not end, one record at a time finds the one that is to blame.
        keys = self._batches(REQUEST_SECONDS if self.attempts <= 1 else 0)[0]
        if self.attempts > MAX_ATTEMPTS:
            self._give_up(keys, self.env._("It took too long, or someone else kept changing it."))
        elif (error := self._attempt(keys)) and keys[0] in self._remaining():
            if keys != self._batches(0)[0]:
                for one in [batch for batch in self._batches(0) if batch[0] in keys]:
                    self._give_up(one, self._attempt(one))
            else:
                self._give_up(keys, error)
        self._stored().attempts = 0
        if not self._remaining():
            self._open_next_step()
        if not self._remaining():
            self._conclude()
        return len(keys)

    def _attempt(self, keys: list[str], is_corrected: bool = False) -> str | None:
        """Returns why it failed."""
        try:
            self._check_may_propose()
            with all_or_nothing(self.env):
                self._apply_batch(keys)
        except Untrue as untrue:
            if not is_corrected and self._is_later(keys[0]) and self._adopt(untrue, keys):
                return self._attempt(keys, is_corrected=True) if keys[0] in self._remaining() else None
            message = self.env._("Odoo would not store what the card showed.")
            return " ".join([message, *untrue.differences[:MAX_CORRECTIONS]])
        except PartlyCommitted as error:
            self._revise({"error": error.args[0]})
        except UserError as error:
            return error.args[0]
        except PG_CONCURRENCY_EXCEPTIONS_TO_RETRY:
            raise
        except Exception:
            _logger.exception("A batch of the proposal %s failed", self.id)
            return self.env._("Odoo met an internal error. The server's log has the details.")
        return None

    def _give_up(self, keys: list[str], error: str | None) -> None:
        if not error:
            return
        stored = self._stored()
        results: Json = stored.results or {}
        for item in stored.preview["items"]:
            if item["key"] in keys:
                results[item["key"]] = {"model": item["model"], "id": item["id"], "status_field": None, "error": error}
        self._revise({"results": results})
