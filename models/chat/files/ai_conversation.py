from typing import Literal

from odoo import fields, models


class AiConversation(models.Model):
    _inherit = "ai.conversation"

    file_ids = fields.One2many("ai.file", "conversation_id")

    def unlink(self) -> Literal[True]:
        # Not a cascade in the database, which would leave the attachments behind.
        self.file_ids.unlink()
        return super().unlink()
