from pydantic import Field

from odoo import models

from ...core.flow import ToolError, ToolResult
from ...core.location.url import MAX_ID
from ...core.tools.arguments import Arguments
from ...core.tools.context import ToolContext


class ProposalArguments(Arguments):
    proposal: int = Field(ge=1, le=MAX_ID)


class AiToolOdooProposal(models.AbstractModel):
    _name = "ai.tool.odoo_proposal"
    _inherit = ["ai.sam.tool"]
    _description = "SAM Tool: Proposal"

    _purpose = "Learn whether the user has applied a proposal of odoo_change. They do that at its url, in Odoo."
    _arguments = ProposalArguments
    _uses_screen = False

    def _run(self, arguments: ProposalArguments, context: ToolContext) -> ToolResult:
        found = self.env["ai.proposal"].search([("id", "=", arguments.proposal), ("user_id", "=", self.env.uid)])
        if not found:
            raise ToolError(f"This user has no proposal {arguments.proposal}.")
        proposal = found._latest()  # the user may have asked for a fresh preview
        companies = proposal._stored().request["context"]["allowed_company_ids"]
        if not set(companies) <= set(self.env.user._get_company_ids()):  # its status names records
            raise ToolError(f"Proposal {arguments.proposal} was made in a company that this connection may not use.")
        url = proposal.get_base_url() + proposal.get_card()["url"]
        return ToolResult({"proposal": proposal.id, "state": proposal.state, "status": proposal._status(), "url": url})
