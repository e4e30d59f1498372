from odoo.tests import tagged

from ..common import SamHttpCase
from ..scripted_model import call, say


@tagged("post_install", "-at_install", "sam_apps")
class TestFileTours(SamHttpCase):
    browser_size = "1600x900"

    def test_a_chart_and_its_download(self):
        countries = [self.env.ref(f"base.{code}") for code in ("be", "fr", "be")]
        self.env["res.partner"].create([{"name": "Zeta", "ref": "sam", "country_id": one.id} for one in countries])
        action = {"name": "Zetas", "res_model": "res.partner", "path": "sam-zetas", "domain": "[('ref', '=', 'sam')]"}
        self.env["ir.actions.act_window"].create(action)
        self.llm.script(
            call("odoo_search", {"model": "res.partner"}),
            say("Listed."),
            call("odoo_aggregate", {"model": "res.partner", "group_by": ["country_id"], "chart": "bar"}),
            say("Belgium leads."),
        )
        self.start_tour("/odoo/sam-zetas", "sam_chart", login="demo", timeout=240)
