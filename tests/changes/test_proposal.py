"""A proposal's life, on contacts alone, so that it also runs where no app is installed."""

from datetime import timedelta
from unittest.mock import patch

from odoo import fields, sql_db
from odoo.exceptions import AccessError, UserError
from odoo.tests import Form, new_test_user, tagged

from ...core.text import to_json
from ..scripted_model import call, say, tool_results
from .common import ChangeCase, rows_of, step


class ContactsCase(ChangeCase):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.zetas = cls.env["res.partner"].create([{"name": f"Zeta {n}", "city": "Ghent"} for n in range(3)])
        cls.one = cls.zetas[0]
        cls.admin = cls.env.ref("base.user_admin")

    def moving(self, records=None, city="Lille"):
        return step("update", records or self.zetas, {"city": city})


@tagged("post_install", "-at_install")
class TestProposal(ContactsCase):
    def test_untick_apply_twice_and_undo(self):
        proposal = self.propose(self.moving())
        items = proposal.get_card()["items"]
        self.assertEqual([rows_of(item) for item in items], [{"city": ("Ghent", "Lille")}] * 3)
        self.assertEqual(self.zetas.mapped("city"), ["Ghent"] * 3)
        with self.assertRaisesRegex(UserError, "at least one"):
            proposal.apply([item["key"] for item in items])
        proposal.apply([items[1]["key"]])
        self.assertEqual(proposal.apply()["state"], "applied")
        self.assertEqual(self.zetas.mapped("city"), ["Lille", "Ghent", "Lille"])
        with self.assertRaisesRegex(UserError, "has been applied"):
            proposal.discard()
        proposal.undo()
        self.assertEqual((proposal.state, self.zetas.mapped("city")), ("undone", ["Ghent"] * 3))
        for method in (proposal.apply, proposal.undo):
            self.assertRaisesRegex(UserError, "undone", method)

    def test_ticks_are_stored_and_a_click_counts_only_for_the_card_that_was_seen(self):
        proposal = self.propose(self.moving())
        seen = proposal.get_card()
        key = seen["items"][1]["key"]
        proposal.click("tick", seen["revision"], skipped=[key])
        self.assertEqual(proposal.get_card()["skipped"], [key])
        card = proposal.click("apply", seen["revision"])
        self.assertEqual((card["state"], self.zetas.mapped("city")), ("proposed", ["Ghent"] * 3))
        self.assertIn("had changed", card["error"])
        proposal.click("apply", card["revision"])
        self.assertEqual(self.zetas.mapped("city"), ["Lille", "Ghent", "Lille"])

    def test_the_log_is_found_by_name_and_outlives_retention_and_its_user(self):
        applied, unapplied = self.applied(self.moving(self.one)), self.propose(self.moving(city="Metz"))
        log, name = self.env["ai.proposal"].with_user(self.admin), self.user.name
        self.assertEqual(log.search([("record_names", "ilike", "zeta 0")]).mapped("record_names"), ["Zeta 0"])
        with patch.object(fields.Datetime, "now", return_value=applied.create_date + timedelta(days=400)):
            self.env["ai.proposal"]._gc_proposals()
        self.assertEqual((applied | unapplied).exists(), applied)
        self.user.unlink()
        self.env.invalidate_all()
        self.assertEqual(log.search([("user_name", "=", name)]).ids, applied.ids)
        self.assertEqual(rows_of(self.item(applied.with_user(self.admin))), {"city": ("Ghent", "Lille")})

    def test_an_error_on_the_card_is_for_a_person(self):
        proposal = self.propose(step("update", self.one, {"category_id": [self.tag().name]}))
        self.tag().unlink()
        error = proposal.click("apply")["error"]
        self.assertIn("Ask SAM again", error)
        self.assertNotRegex(error + proposal.click("renew")["error"], "category_id|Tell the user")

    def tag(self):
        tags = self.env["res.partner.category"]
        return tags.search([("name", "=", "Zeta")]) or tags.create({"name": "Zeta"})

    def test_one_user_cannot_fill_the_server_with_previews(self):
        lock = "SELECT pg_advisory_xact_lock(hashtext(%s), %s)"
        with sql_db.db_connect(self.env.cr.dbname).cursor() as others:
            for slot in range(2):
                others.execute(lock, [f"sam.preview.{slot}", self.user.id])
            self.assertIn("still being prepared", self.refused(self.moving()))
            self.propose(self.moving(), user=self.admin)
        self.propose(self.moving())

    def test_a_discarded_or_day_old_proposal_is_not_applied(self):
        discarded, old = self.propose(self.moving()), self.propose(self.moving())
        discarded.discard()
        self.assertRaisesRegex(UserError, "discarded", discarded.apply)
        with patch.object(fields.Datetime, "now", return_value=old.create_date + timedelta(hours=25)):
            self.assertRaisesRegex(UserError, "expired", old.apply)
            self.assertIn("expired", old._status())
        self.assertEqual(set(self.zetas.mapped("city")), {"Ghent"})

    def test_a_change_to_what_was_shown_calls_for_a_fresh_preview(self):
        proposal = self.propose(self.moving())
        self.zetas[1].street = "Not on the card"
        self.one.city = "Bruges"
        self.assertRaisesRegex(UserError, "since the preview: Zeta 0$", proposal.apply)
        self.assertEqual(self.zetas.mapped("city"), ["Bruges", "Ghent", "Ghent"])
        card = proposal.renew()
        self.assertEqual(
            (rows_of(card["items"][0]), proposal.renew()["id"]), ({"city": ("Bruges", "Lille")}, card["id"])
        )
        self.assertRaisesRegex(UserError, "replaced", proposal.apply)
        self.zetas[2].unlink()
        fresh = proposal.browse(card["id"])
        self.assertRaisesRegex(UserError, "since the preview: Zeta 2", fresh.apply)
        fresh.apply([card["items"][2]["key"]])
        self.assertEqual(self.zetas[:2].mapped("city"), ["Lille", "Lille"])

    def test_a_failure_halfway_leaves_nothing(self):
        proposal, write = self.propose(self.moving()), type(self.one).write

        def write_then_fail(record, values):
            write(record, values)
            record.env.cr.flush()
            record.env.cr.postcommit.add(self.fail)
            raise UserError("Odoo's own words")

        queued = len(self.env.cr.postcommit)
        with patch.object(type(self.one), "write", write_then_fail):
            self.assertRaisesRegex(UserError, "^Odoo's own words$", proposal.apply)
        self.assertEqual((proposal.state, set(self.zetas.mapped("city"))), ("proposed", {"Ghent"}))
        self.assertEqual(len(self.env.cr.postcommit), queued)

    def test_a_warning_that_would_redirect_is_an_error_with_its_text(self):
        proposal = self.propose(step("update", self.user.partner_id, {"active": False}), user=self.admin)
        self.assertRaisesRegex(UserError, "cannot archive contacts linked to an active user", proposal.apply)

    def test_undo_spares_later_edits_and_says_so(self):
        proposal = self.applied(self.moving())
        self.one.city = "Bruges"
        self.zetas[1].street = "Kept"
        kept = [item["result"]["kept"] for item in proposal.undo()["items"]]
        self.assertEqual(kept, [["It has been changed since: City."], [], []])
        self.assertEqual((self.zetas.mapped("city"), self.zetas[1].street), (["Bruges", "Ghent", "Ghent"], "Kept"))

    def test_undo_keeps_a_new_record_that_has_been_used(self):
        proposal = self.applied(
            step("create", "res.partner", {"name": "Zeta Ltd", "is_company": True, "city": "Ghent"})
        )
        company = self.created(proposal)
        self.one.parent_id = company
        self.assertRaisesRegex(UserError, "used since, in: Contact", proposal.undo)
        self.assertEqual((proposal.state, company.is_company), ("applied", True))
        self.one.parent_id = False
        proposal.undo()
        self.assertFalse(company.exists())

    def test_rows_come_from_the_screen_and_never_by_default_from_everywhere(self):
        listing = {"model": "res.partner", "view_type": "list", "search_domain": [["name", "like", "Zeta"]]}
        listing["selected_ids"] = self.zetas[1:].ids

        def ids(context, **where):
            proposal = self.propose(step("update", "res.partner", {"city": "Lille"}, **where), context=context)
            return [item["id"] for item in proposal.get_card()["items"]]

        self.assertEqual(ids(listing, scope="screen"), self.zetas.ids)
        self.assertEqual(ids(listing, scope="selection", ids=[], domain=""), self.zetas[1:].ids)
        self.assertEqual(ids(listing, scope="screen", domain='[["name","like","0"]]'), self.one.ids)
        self.assertEqual(ids({"model": "res.partner", "record_id": self.one.id}), self.one.ids)
        for context in (None, listing, {"model": "res.partner", "view_type": "form"}):
            for where in ({}, {"domain": []}, {"domain": " [ ] "}, {"ids": []}, {"ids": [], "scope": "all"}):
                self.assertRegex(
                    self.refused(step("update", "res.partner", {"city": "X"}, **where), context=context), "^No "
                )
        self.assertIn(
            "[99999999]", self.refused(step("update", "res.partner", {"city": "X"}, ids=[self.one.id, 99999999]))
        )
        with patch("odoo.addons.ai_sam_base.models.changes.editing.addressing.MAX_RECORDS", 2):
            self.assertIn("at most 2 records", self.refused(self.moving()))

    def test_values_are_read_by_type_or_refused(self):
        values = {"state_id": "Ontario", "country_id": "canada", "company_type": "Company", "zip": 9000, "phone": None}
        self.one.country_id = self.env.ref("base.us")
        self.applied(step("update", self.one, values))
        self.assertRecordValues(
            self.one, [{"state_id": self.env.ref("base.state_ca_on").id, "is_company": True, "zip": "9000"}]
        )
        for values, cause in (
            ({"cty": "X"}, "Nearest: city"),
            ({"parent_id.city": "X"}, "another record"),
            ({"company_type": "Robot"}, "one of: .*Person"),
            ({"active": "perhaps"}, "true or false"),
            ({"city": ["X"]}, "takes text"),
            ({"city": "x" * 20_001}, "longer than"),
            ({"country_id": 0}, "not the id"),
            ({"image_1920": "AAAA"}, "cannot set"),
            ({"color": 3}, "not on this user's form"),
            ({"city": "Ghent"}, "Nothing would change"),
        ):
            self.assertRegex(self.refused(step("update", self.one, values)), cause)

    def test_text_that_a_tool_cut_or_hid_is_never_written_back(self):
        text = " ".join(f"word{number}" for number in range(400))
        self.one.comment = f"<p>{text}</p>"
        [read] = self.ok("odoo_read", model="res.partner", ids=self.one.ids, fields=["comment"])["records"]
        for cut in (read["comment"], f"{read['comment']} And more.", f"{text[:200]}..."):
            self.assertIn("cut short", self.refused(step("update", self.one, {"comment": cut})))
        self.assertIn("cut short", self.refused(step("update", self.zetas[1], {"comment": read["comment"]})))
        self.assertIn("not shown", self.refused(step("update", self.one, {"city": "[restricted]"})))
        self.applied(step("update", self.one, {"comment": {"add": "Well… <b> stays"}}))
        self.assertIn(f"<p>{text}</p><p>Well… &lt;b&gt; stays</p>", self.one.comment)

    def test_the_model_hears_what_became_of_it(self):
        self.llm.script(call("odoo_change", {"steps": [self.moving()]}), say("Ready."))
        self.llm.default = say("So.")
        answer = self.brain().chat("Move them")
        proposal = self.env["ai.proposal"].with_user(self.user).browse(answer["parts"][0]["id"])

        def heard():
            self.brain().chat("And?", None, answer["conversation_id"])
            return tool_results(self.llm.requests[-1])[0]["status"]

        self.assertIn("Not applied", heard())
        with patch.object(type(self.one), "write", side_effect=UserError("The period is locked.")):
            self.assertEqual(proposal.click("apply")["error"], "The period is locked.")
        self.assertIn("nothing was changed: The period is locked.", heard())
        proposal.apply([f"res.partner,{self.one.id}"])
        self.assertIn("applied it, for 2 of 3", heard())
        proposal.undo()
        self.assertIn("undid it", heard())
        [part] = proposal.env["ai.panel"].load_conversation(answer["conversation_id"])["exchanges"][0]["parts"]
        self.assertEqual(part["state"], "undone")


@tagged("post_install", "-at_install")
class TestChangeControl(ContactsCase):
    def settings(self, **values):
        with Form(self.env["res.config.settings"]) as form:
            for name, value in values.items():
                form[name] = value
        form.record.execute()

    def test_the_group_decides_who_is_offered_the_tool_and_who_applies(self):
        def offered():
            tools = {tool["function"]["name"]: tool for tool in self.brain().get_tools()}
            self.assertEqual("odoo_change" in tools, "odoo_change" in self.brain()._build_system_prompt())
            return tools.get("odoo_change")

        self.assertTrue(offered())
        proposal = self.propose(self.moving())
        self.settings(group_sam_changes=False)
        self.assertIsNone(offered())
        self.assertIn("no tool", self.refused(self.moving()))
        self.assertRaisesRegex(AccessError, "administrator can allow", proposal.apply)
        self.user.group_ids |= self.group
        self.assertEqual(proposal.apply()["state"], "applied")

    def test_administrators_narrow_it_by_model(self):
        contacts, tags = map(self.env["ir.model"]._get, ("res.partner", "res.partner.category"))
        proposal, tagging = self.propose(self.moving()), step("create", "res.partner.category", {"name": "Zeta"})
        self.settings(sam_change_model_ids=tags)
        self.assertIn("only res.partner.category", self.refused(self.moving()))
        self.assertRaisesRegex(UserError, "no longer possible", proposal.apply)
        self.propose(tagging)
        self.settings(sam_change_model_ids=tags | contacts, sam_no_change_model_ids=tags)
        self.assertIn("does not let SAM", self.refused(tagging))
        self.assertEqual(proposal.apply()["state"], "applied")

    def test_protected_records_are_refused_to_an_administrator_too(self):
        self.zetas[1].parent_id = self.one
        for refused in (
            step("update", self.user, {"name": "X"}),
            step("update", self.group, {"user_ids": self.user.ids}),
            step("update", self.env.company, {"name": "X"}),
            step("create", "ir.cron", {"name": "X"}),
            step("create", "ai.exclusion", {"model_id": "Contact"}),
            step("create", "res.partner.bank", {"acc_number": "BE71096123456769", "partner_id": self.one.id}),
            step("update", self.one, {"bank_ids": [{"acc_number": "BE71096123456769"}]}),
            step("update", self.one, {"user_ids": [{"login": "zeta"}]}),
            step("update", self.user.partner_id, {"email": "other@example.com"}),
        ):
            self.assertIn("never changed through SAM", self.refused(refused, user=self.admin))
        for hidden in (
            step("create", "ir.config_parameter", {"key": "a"}),
            step("create", "res.config.settings", {"a": 1}),
        ):
            self.assertIn("Access refused", self.refused(hidden, user=self.admin))
        removing = step("update", self.one, {"child_ids": {"remove": self.zetas[1].ids}})
        self.assertIn("would delete", self.refused(removing, user=self.admin))
        self.assertIn("Bad arguments", self.refused(step("delete", self.one), user=self.admin))

    def test_rights_and_exclusions_hold(self):
        reader = new_test_user(self.env, "sam_reader", groups="base.group_user")
        self.assertIn("may not change", self.refused(self.moving(), user=reader))
        self.assertIn("cannot create", self.refused(step("create", "res.partner", {"name": "X"}), user=reader))
        self.one.write({"country_id": self.env.ref("base.us").id, "state_id": self.env.ref("base.state_us_5").id})
        field = self.env["ir.model.fields"]._get("res.partner", "state_id")
        self.env["ai.exclusion"].create({"model_id": field.model_id.id, "field_id": field.id})
        self.assertIn("restricted", self.refused(step("update", self.one, {"state_id": "Texas"})))
        result = self.ok("odoo_change", steps=[step("update", self.one, {"country_id": "France"})])
        proposal = self.env["ai.proposal"].with_user(self.user).browse(result["proposal"])
        self.assertNotIn("California", to_json([result, proposal.get_card()]))

    def test_a_proposal_is_its_owners_and_the_log_shows_only_what_one_may_read(self):
        manager = new_test_user(self.env, "sam_manager", groups="ai_sam_base.group_sam_manager")
        proposal = self.propose(self.moving())
        self.assertRaises(AccessError, proposal.write, {"state": "applied"})
        self.assertRaises(AccessError, proposal.read, ["preview"])
        for method in ("get_card", "apply", "discard"):
            self.assertRaises(AccessError, getattr(proposal.with_user(manager), method))
        proposal.apply()
        self.assertRaises(AccessError, proposal.with_user(manager).undo)
        hidden = {"name": "Hidden", "model_id": self.env["ir.model"]._get_id("res.partner")}
        self.env["ir.rule"].create({**hidden, "domain_force": f"[('id', '!=', {self.one.id})]"})
        card = proposal.with_user(manager).get_card()
        self.assertEqual([bool(item["rows"]) for item in card["items"]], [False, True, True])
        self.assertNotIn("Zeta 0", to_json([card, proposal.with_user(manager).read()]))
        self.assertFalse(proposal.with_user(manager).search([("record_names", "ilike", "Zeta 0")]))
