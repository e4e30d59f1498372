from datetime import timedelta

from odoo import Command, fields
from odoo.tests import freeze_time, new_test_user, tagged
from odoo.tools import SQL, mute_logger

from ...models.location import ai_location_introspector
from ..common import SamCase


@tagged("post_install", "-at_install")
class TestCounts(SamCase):
    """Each look at a screen follows the records, rules and filters of that moment."""

    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.partners = cls.env["res.partner"].create([{"name": name, "ref": "sam"} for name in ("Ada", "Bo", "Cy")])
        values = {"name": "Zetas", "res_model": "res.partner", "domain": "[('ref', '=', 'sam')]"}
        cls.action = cls.env["ir.actions.act_window"].create(values)

    def look(self, user=None, **context_data):
        introspector = self.env["ai.location.introspector"].with_user(user or self.user)
        return introspector.introspect({"action_id": self.action.id, **context_data})

    def count(self, user=None, **context_data):
        return self.look(user, **context_data)["location"]["record_count"]

    def rule(self, domain):
        model = self.env["ir.model"]._get("res.partner")
        return self.env["ir.rule"].create({"name": "Test", "model_id": model.id, "domain_force": str(domain)})

    def test_rules_and_groups_count_at_once_and_for_each_user(self):
        self.assertEqual(self.count(), 3)
        group = self.env["res.groups"].create({"name": "No Bo"})
        self.env["ir.rule"].search([("model_id.model", "=", "res.partner"), ("groups", "!=", False)]).active = False
        self.rule([("name", "!=", "Bo")]).groups = group
        self.assertEqual(self.count(), 3)
        self.user.group_ids = [Command.link(group.id)]
        self.assertEqual([self.count(), self.count(new_test_user(self.env, "sam_other"))], [2, 3])

    def test_a_rule_that_reads_records_follows_them(self):
        ada, bo, _cy = self.partners
        self.rule(["|", ("ref", "!=", "sam"), ("id", "child_of", ada.id)])
        self.assertEqual(self.count(), 1)
        bo.parent_id = ada
        self.assertEqual(self.count(), 2)

    def test_filters_follow_the_clock(self):
        now = fields.Datetime.now().replace(hour=10)
        self.env.flush_all()
        self.env.cr.execute("UPDATE res_partner SET create_date = %s WHERE ref = 'sam'", [now])
        for moment, wait in (
            ("'now -1H'", timedelta(hours=2)),
            ("'today'", timedelta(days=2)),
            ("context_today()", timedelta(days=2)),
        ):
            self.action.domain = f"[('ref', '=', 'sam'), ('create_date', '>=', {moment})]"
            for time, expected in ((now, 3), (now + wait, 0)):
                with self.subTest(moment, time=time), freeze_time(time):
                    self.assertEqual(self.count(), expected)

    def test_a_favourite_counts_from_when_it_is_the_default(self):
        values = {"name": "Bo", "model_id": "res.partner", "domain": "[('name', '=', 'Bo')]"}
        favourite = self.env["ir.filters"].with_user(self.user).create({**values, "user_ids": self.user.ids})
        self.assertEqual(self.count(), 3)
        for change, expected in (({"is_default": True}, 1), ({"domain": "[('name', '!=', 'Bo')]"}, 2)):
            favourite.write(change)
            self.assertEqual(self.count(), expected)
        favourite.unlink()
        self.assertEqual(self.count(), 3)

    def test_catalogues_show_today_s_names(self):
        for model in ("res.partner.industry", "res.partner.category"):
            self.env[model].search([]).active = False
        self.env.ref("ai_sam_base.domain_contacts").catalog_models = "res.partner.industry, res.partner.category"
        industry = self.env["res.partner.industry"].create({"name": "Baking"})
        parent = self.env["res.partner.category"].create({"name": "Food"})
        self.env["res.partner.category"].create({"name": "Bread", "parent_id": parent.id})
        parent.active = False

        def names():
            return [list(catalog["records"].values()) for catalog in self.look()["knowledge"]["catalogs"]]

        self.assertEqual(names(), [["Baking"], ["Food / Bread"]])
        industry.name, parent.name = "Milling", "Meals"
        self.assertEqual(names(), [["Milling"], ["Meals / Bread"]])

    @mute_logger("odoo.sql_db")
    def test_a_slow_count_is_unknown_and_the_catalogues_still_come(self):
        self.patch(ai_location_introspector, "LIVE_SECONDS", 0.5)
        slow = SQL("SELECT pg_sleep(20)")
        self.patch(self.registry["res.partner"], "search_count", lambda *_args, **_kwargs: self.env.execute_query(slow))
        self.env["res.partner.category"].search([]).active = False
        look = self.look()
        self.assertIsNone(look["location"]["record_count"])
        self.assertEqual([catalog["record_count"] for catalog in look["knowledge"]["catalogs"]], [0])
        self.assertEqual(self.env.execute_query(SQL("SHOW statement_timeout")), [("0",)])
