"""History, menus and settings, properties, lines and formatted text."""

import json

from markupsafe import Markup

from odoo.tests import tagged

from ...core.tools.places import Place, best
from .common import AppsCase


@tagged("post_install", "-at_install", "sam_apps")
class TestReading(AppsCase):
    def exclude(self, model, name):
        field = self.env["ir.model.fields"]._get(model, name)
        self.env["ai.exclusion"].create({"model_id": field.model_id.id, "field_id": field.id})

    def change(self, record, **values):
        record.with_user(self.user).write(values)
        self.env.flush_all()
        self.env.cr.precommit.run()

    def test_history_is_what_the_chatter_shows(self):
        lead = self.env["crm.lead"].create({"name": "Deal", "user_id": self.demo.id, "expected_revenue": 100})
        self.env.cr.precommit.run()
        self.change(lead, expected_revenue=2345, stage_id=self.ref("crm.stage_lead2"))
        lead.message_post(body="word " * 3000 + "the end")
        query = {"model": "crm.lead", "id": lead.id}
        entries = self.ok("odoo_history", self.demo, **query)["entries"]
        self.assertTrue(entries[0]["message"].endswith("the end"))
        self.assertIn(("Stage", "New", "Qualified"), [(e.get("field"), e.get("old"), e.get("new")) for e in entries])
        [entry] = self.ok("odoo_history", self.demo, **query, field="expected_revenue")["entries"]
        self.assertEqual(
            [entry[key] for key in ("who", "old", "new", "currency")],
            [self.user.partner_id.display_name, 100, 2345, "USD"],
        )
        self.assertIn("does not track", self.ok("odoo_history", **query, field="street")["notes"][0])
        self.exclude("crm.lead", "expected_revenue")
        self.assertNotIn("2345", json.dumps(self.ok("odoo_history", **query)))
        self.assertIn("refused", self.error("odoo_history", **query, field="expected_revenue"))
        hidden = {"model": "sale.order", "id": self.ref("sale.sale_order_7")}
        self.assertIn("not among", self.error("odoo_history", self.demo, **hidden))

    def test_history_comes_in_pages(self):
        partner = self.env["res.partner"].with_context(mail_create_nolog=True).create({"name": "Talker"})
        for number in range(5):
            partner.message_post(body=f"{number} " + "word " * 1500)
        page, seen = {"next_offset": 0}, []
        while "next_offset" in page:
            page = self.ok("odoo_history", model="res.partner", id=partner.id, offset=page["next_offset"])
            seen.append("".join(entry["message"][0] for entry in page["entries"]))
        self.assertEqual(seen, ["43", "21", "0"])

    def test_find_gives_what_this_user_can_open(self):
        result = self.result("odoo_find", search="payment terms")
        place = result.data["places"][0]
        self.assertRegex(place["path"], "^Invoicing > Configuration > .*Payment Terms$")
        location = self.env["ai.location.introspector"].with_user(self.user).introspect({"url": place["url"]})
        self.assertEqual(location["location"]["model"], "account.payment.term")
        self.assertEqual(result.parts[0]["rows"][0], [{"text": place["path"], "url": place["url"]}])
        setting = self.ok("odoo_find", search="lots and serial numbers")["places"]
        self.assertIn("/odoo/settings#", " ".join(place["url"] for place in setting))
        places = self.ok("odoo_find", self.demo, search="lots, scheduled actions, payment terms")["places"]
        self.assertNotRegex(json.dumps(places), "settings|Scheduled Actions|Payment Terms")

    def test_find_speaks_the_users_language(self):
        self.env["res.lang"]._activate_lang("fr_FR")
        menu = self.env.ref("account.menu_action_payment_term_form")
        menu.with_context(lang="fr_FR").name = "Conditions de règlement"
        french = self.brain().with_context(lang="fr_FR")
        for words in ("conditions de reglement", "payment terms"):
            self.assertRegex(french.call_tool("odoo_find", {"search": words})["places"][0]["path"], "règlement$")

    def test_properties_are_read_filtered_grouped_and_added(self):
        project = self.env["project.project"].create({"name": "Fit-out"})
        project.task_properties_definition = [
            {"name": "a1", "string": "Floor Area", "type": "float"},
            {"name": "a2", "string": "Risk", "type": "selection", "selection": [["k1", "High"], ["k2", "Low"]]},
            {"name": "a3", "string": "Checker", "type": "many2one", "comodel": "res.partner"},
            {"name": "a4", "string": "Door password", "type": "char"},
            {"name": "a5", "string": "Visit", "type": "date"},
            {"name": "a6", "string": "Trades", "type": "tags", "tags": [["t1", "Paint", 1], ["t2", "Wood", 2]]},
        ]
        partner = self.env.ref("base.res_partner_2")
        values = [
            {"a1": 10.5, "a2": "k1", "a3": partner.id, "a4": "sesame", "a5": "2026-03-04", "a6": ["t1", "t2"]},
            {"a1": 4, "a2": "k1", "a6": ["t2"]},
            {"a1": 1, "a2": "k2"},
        ]
        tasks = self.env["project.task"].create(
            [{"name": "Room", "project_id": project.id, "task_properties": entry} for entry in values]
        )
        ours, area = ["project_id", "=", project.id], "task_properties.Floor Area"
        [record] = self.ok("odoo_read", model="project.task", ids=tasks[0].ids)["records"]
        expected = {"Floor Area": 10.5, "Risk": "High", "Checker": [partner.id, partner.name], "Visit": "2026-03-04"}
        self.assertEqual(record["task_properties"], {**expected, "Trades": "Paint, Wood"})
        for condition, matching in (
            (["task_properties.risk", "=", "High"], tasks[:2]),
            ([area, ">", 5], tasks[0]),
            (["task_properties.Checker", "=", partner.name], tasks[0]),
            (["task_properties.Visit", ">", "2026-01-01"], tasks[0]),
            (["task_properties.Trades", "=", "Wood"], tasks[:2]),
        ):
            self.assertEqual(self.ids("project.task", [ours, condition]), set(matching.ids), condition)
        self.assertEqual(
            self.aggregate("project.task", [ours], f"{area}:sum", group_by="task_properties.a2")[0], [14.5, 1]
        )
        self.assertEqual(self.aggregate("project.task", [ours], group_by="task_properties.Trades")[0], [1, 2, 1])
        tables = {"t": {"model": "project.task", "domain": [ours], "fields": [area]}}
        sql = "SELECT median(task_properties__a1) FROM t"
        self.assertEqual(self.ok("odoo_analyze", tables=tables, sql=sql)["rows"], [[4]])
        self.assertEqual(
            self.ok("odoo_schema", model="project.task", search="floor area")["fields"][0]["label"], "Floor Area"
        )
        self.assertIn("(Risk)", self.error("odoo_search", model="project.task", fields=["task_properties.a4"]))
        self.exclude("project.task", "task_properties")
        self.assertIn("refused", self.error("odoo_search", model="project.task", fields=[area]))

    def test_lines_come_with_quantity_and_price(self):
        for xmlid, quantity in (("sale.sale_order_7", "product_uom_qty"), ("purchase.purchase_order_6", "product_qty")):
            order = self.env.ref(xmlid)
            [record] = self.ok("odoo_read", model=order._name, ids=order.ids)["records"]
            for name in (quantity, "price_unit", "price_subtotal"):
                self.assertEqual([line[name] for line in record["order_line"]], order.order_line.mapped(name))

    def test_cells_items_and_blocks_stay_apart(self):
        html = "<table><tr><td><p>12</p></td><td><p>34</p></td></tr><tr><td>5</td><td>6</td></tr></table>"
        html += "<ul><li>red</li><li><p>blue</p></li></ul><div>one</div><div>two</div>"
        partner = self.env["res.partner"].create({"name": "Noted", "comment": Markup(html)})
        [record] = self.ok("odoo_read", model="res.partner", ids=partner.ids, fields=["comment"])["records"]
        self.assertEqual(record["comment"], "12 | 34\n5 | 6\n- red\n- blue\none\ntwo")

    def test_rows_that_link_to_the_screen_are_in_its_scope(self):
        screen = {"model": "product.category", "record_id": self.env["product.category"].search([], limit=1).id}
        result = self.ok("odoo_search", None, screen, model="product.template", scope="screen", limit=0)
        products = self.env["product.template"].with_user(self.user)
        self.assertEqual(result["total"], products.search_count([("categ_id", "=", screen["record_id"])]))

    def test_a_small_word_of_a_name_counts(self):
        places = [Place("menu", ("Products",), "a"), Place("setting", ("By-Products",), "b")]
        self.assertEqual([best(words, places, 1)[0].url for words in ("by-products", "products")], ["b", "a"])
