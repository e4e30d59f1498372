import io
from datetime import datetime
from unittest.mock import patch

import openpyxl

from odoo.http import Request
from odoo.tests import new_test_user, tagged
from odoo.tools import mute_logger

from ...models.chat.files import ai_download
from ..common import SamHttpCase
from . import samples
from .common import AskMixin

TEXTS = ["=1+1", "{=1+1}", "https://example.com", "007", "<r><t>x</t></r>", "long " * 200]


@tagged("post_install", "-at_install", "sam_once")
class TestDownloads(AskMixin, SamHttpCase):
    def setUp(self):
        super().setUp()
        self.configure(query_timeout=120)
        self.user.write({"group_ids": [(4, self.env.ref("base.group_allow_export").id)], "tz": "Asia/Tokyo"})
        self.authenticate("sam_user", "sam_user")
        self.screen = {"model": "res.partner", "view_type": "list", "search_domain": [["ref", "=", "sam"]]}

    def partners(self, texts):
        values = [{"name": f"Zeta {n:03}", "ref": "sam", "function": text, "color": n} for n, text in enumerate(texts)]
        return self.env["res.partner"].create(values)

    def post(self, part):
        return self.url_open(part["download"], data={"csrf_token": Request.csrf_token(self)}, timeout=120)

    def sheets(self, part):
        return openpyxl.load_workbook(io.BytesIO(self.post(part).content)).worksheets

    def test_all_the_rows_with_their_own_types(self):
        first = self.partners(TEXTS + ["Clerk"] * 200)[0]
        arguments = {"model": "res.partner", "fields": ["function", "color", "create_date"], "order": "color"}
        table = self.ask("odoo_search", arguments, screen=self.screen)["parts"][0]
        rows, about = self.sheets(table)
        self.assertEqual((len(table["rows"]), rows.max_row), (20, 207))
        texts = rows["B"][1 : len(TEXTS) + 1]
        self.assertEqual([(cell.value.strip(), cell.data_type) for cell in texts], [(t.strip(), "s") for t in TEXTS])
        self.assertEqual(rows["C207"].value, 205)
        self.assertAlmostEqual((rows["D2"].value - first.create_date).total_seconds(), 9 * 3600, delta=2)
        self.assertIn("206 rows", about["B2"].value)

    def test_a_top_three_is_three_rows(self):
        self.partners(list("ABCDE"))
        for tool, arguments, expected in (
            ("odoo_search", {"fields": ["color"], "order": "color desc"}, [4, 3, 2]),
            ("odoo_aggregate", {"group_by": ["function"], "measures": ["color:sum"], "order": "color desc"}, [4, 3, 2]),
        ):
            table = self.ask(tool, {"model": "res.partner", "limit": 3, **arguments}, screen=self.screen)["parts"][0]
            self.assertEqual([row[1] for row in list(self.sheets(table)[0].values)[1:]], expected)

    def test_a_chart_and_an_analysis_of_a_sheet(self):
        partner = self.partners(["Clerk", "Clerk"])[0]
        arguments = {"model": "res.partner", "group_by": ["function"], "chart": "pie"}
        chart = self.ask("odoo_aggregate", arguments, screen=self.screen)["parts"][0]
        self.assertEqual(list(self.sheets(chart)[0].values)[1:], [("Clerk", 2)])

        content = samples.xlsx(Fair=[["Company Name", "Met"], ["zeta 000", "31/01/2026"], ["Omega", "01/02/2026"]])
        file = self.env["ir.attachment"].create(
            {"name": "fair.xlsx", "raw": content, "res_model": "res.partner", "res_id": partner.id}
        )
        tables = {"fair": {"attachment": file.id}, "known": {"model": "res.partner", "fields": ["name"]}}
        sql = "SELECT * FROM fair WHERE lower(company_name) NOT IN (SELECT lower(name) FROM known)"
        parts = self.ask("odoo_analyze", {"tables": tables, "sql": sql}, screen=self.screen)["parts"]
        self.assertEqual(self.last_result()["rows"], [["Omega", "2026-02-01"]])
        self.assertIn("fair.xlsx", [part.get("label") for part in parts])
        self.assertEqual(list(self.sheets(parts[0])[0].values)[1:], [("Omega", datetime(2026, 2, 1))])

    @mute_logger("odoo.http")
    def test_rights_exclusions_and_limits_are_those_of_the_download(self):
        self.partners(["Clerk"] * 3)
        arguments = {"model": "res.partner", "fields": ["function"]}
        table = self.ask("odoo_search", arguments, screen=self.screen)["parts"][0]
        with patch.object(ai_download, "MAX_ROWS", 2):
            self.assertIn("at most 2 rows", self.post(table).text)
        field = self.env["ir.model.fields"]._get("res.partner", "function")
        exclusion = self.env["ai.exclusion"].create({"model_id": field.model_id.id, "field_id": field.id})
        self.assertIn("no longer works", self.post(table).text)
        exclusion.unlink()

        self.user.group_ids = self.env.ref("base.group_user")
        self.assertIn("may not export", self.post(table).text)
        self.assertNotIn("download", self.ask("odoo_search", arguments, screen=self.screen)["parts"][0])

        new_test_user(self.env, "sam_admin", groups="base.group_system,base.group_allow_export")
        self.authenticate("sam_admin", "sam_admin")
        response = self.post(table)
        self.assertEqual(response.status_code, 403)
        self.assertIn("not yours", response.text)
