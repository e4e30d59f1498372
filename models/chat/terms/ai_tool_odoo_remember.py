from odoo import models

from ....core.flow import Json, ToolError, ToolResult
from ....core.tools.arguments import Arguments, Filter, Name
from ....core.tools.context import ToolContext
from ....core.tools.terms import Meaning, Origin
from ...location.records.access import Access, WithMovingDays
from ...location.records.domains import parse_domain, to_list
from ...tools.ai_sam_term import MAX_NAME_LENGTH, MAX_TEXT_LENGTH
from ...tools.query.checking import Checker
from ...tools.query.remarks import Remarks
from ...tools.query.sources import Wording
from ...tools.query.terms import Terms


class RememberArguments(Arguments):
    name: Name
    description: str
    model: Name | None = None
    domain: Filter = None
    measure: Name = ""


class AiToolOdooRemember(models.AbstractModel):
    _name = "ai.tool.odoo_remember"
    _inherit = ["ai.data.tool"]
    _description = "SAM Tool: Remember"

    _purpose = "Propose a term that the user asks you to remember."
    _arguments = RememberArguments

    def _label(self, arguments: Json) -> str:
        return self.env._("Preparing a term")

    def _run(self, arguments: RememberArguments, context: ToolContext) -> ToolResult:
        name, description = arguments.name.strip(), arguments.description.strip()
        if not 0 < len(name) <= MAX_NAME_LENGTH or len(description) > MAX_TEXT_LENGTH:
            raise ToolError(f"name has 1 to {MAX_NAME_LENGTH} characters, and description at most {MAX_TEXT_LENGTH}.")
        values: Json = {"name": name, "description": description}
        card: Json = {"type": "term", "values": values, "details": []}
        if arguments.model:
            self._add_query(card, arguments, WithMovingDays(self.env, self._access(context).only))
        elif arguments.domain or arguments.measure:
            raise ToolError("A domain or a measure needs a model.")
        status = "Nothing is stored until the user clicks on the card. There an administrator can share it."
        return ToolResult({"status": status}, parts=[card], figures=[])

    def _add_query(self, card: Json, arguments: RememberArguments, access: Access) -> None:
        model = access.require(str(arguments.model))
        domain = Checker(access, Remarks(), corrects=True).check(model, parse_domain(arguments.domain))
        expression, measure = repr(to_list(domain)), arguments.measure.strip()
        Terms(access).check(Meaning(0, Origin.OWN, (arguments.name,), "", model.name, expression, measure))
        card["values"] |= {"model_name": model.name, "domain": expression, "measure": measure}
        if conditions := Wording(access, model).domain(domain, outermost=True):
            card["details"].append(self.env._("%(rows)s, where %(filter)s", rows=model.label, filter=conditions))
        if measure:
            field = model.fields.get(measure.partition(":")[0])
            label = measure.replace(field.name, field.label, 1) if field else measure
            card["details"].append(self.env._("Measure: %s", label))
