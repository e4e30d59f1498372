import base64
import json
from unittest.mock import patch

from freezegun import freeze_time

from odoo.tests import new_test_user, tagged
from odoo.tools import SQL, file_open

from ...core.secrets import strip_tokens
from ...models.tools.query import rows
from ..common import SamCase, ToolMixin
from ..scripted_model import call, say, tool_results

OURS = ["ref", "=", "sam"]


@tagged("post_install", "-at_install")
class TestQueryTools(ToolMixin, SamCase):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.admin = new_test_user(cls.env, "sam_admin", groups="base.group_system")
        cls.user.tz = "Asia/Tokyo"
        cls.tag = cls.env["res.partner.category"].create({"name": "Gold"})
        belgium, france = cls.env.ref("base.be"), cls.env.ref("base.fr")
        values = [
            {"name": "Ant Works", "is_company": True, "country_id": belgium.id, "color": 3, "category_id": cls.tag.ids},
            {"name": "Ant Labs", "is_company": True, "country_id": france.id, "color": 5},
            {"name": "Bea", "country_id": france.id, "color": 1, "type": "delivery"},
            {"name": "Gone", "active": False},
        ]
        cls.works, cls.labs, cls.bea, cls.gone = cls.env["res.partner"].create([{**v, "ref": "sam"} for v in values])
        cls.screen = {"model": "res.partner", "search_domain": [OURS], "selected_ids": [cls.bea.id]}

    def found(self, *domain, **arguments):
        return self.env["res.partner"].browse(sorted(self.ids("res.partner", [OURS, *domain], **arguments)))

    def hide(self, record):
        model_id = self.env["ir.model"]._get_id(record._name)
        self.env["ir.rule"].create({"model_id": model_id, "domain_force": f"[('id', '!=', {record.id})]"})

    def test_a_domain_as_text(self):
        for text in (
            f'[("category_id", "in", [{self.tag.id}])]',
            f'[["category_id","IN",["{self.tag.id}"]],["is_company","=",true],["email","=",null]]',
            "[('category_id', '=', 'gold'), ('is_company', '==', true)]",
            '["name", "=", "Ant Works"]',
        ):
            self.assertEqual(self.ids("res.partner", text), {self.works.id})

    def test_a_broken_domain_is_never_all_rows(self):
        broken = [
            '[["name","=","x"]',
            "state = draft",
            '[["name","="]]',
            "__import__('os').getcwd()",
            "[('id','=',1+1)]",
        ]
        broken += [
            {"name": "x"},
            {},
            0,
            False,
            ["|", OURS],
            [OURS, "or", OURS],
            [[]],
            [["name", "~", "x"]],
            [[1, "=", 2]],
        ]
        broken += [[["parent_id", "ANY!", []]], [["parent_id", "any", [["parent_id", "not any!", []]]]]]
        for domain in broken:
            with self.subTest(domain=domain):
                self.error("odoo_search", model="res.partner", domain=domain)
        self.assertIn("domain", self.error("odoo_search", model="res.partner", filter=[OURS]))

    def test_oversized_input_is_refused(self):
        nested = []
        for _level in range(500):
            nested = [["parent_id", "any", nested]]
        for domain, cause in (
            (nested, "nested"),
            (["&", OURS, "|", OURS] * 20 + [OURS], "nested"),
            ([OURS] * 501, "terms"),
            ([["id", "in", list(range(10_001))]], "values"),
            ([["name", "=", "x" * 2001]], "longer"),
            ("[" * 100_001, "longer"),
            ("[" * 50_000, "Cannot read"),
            ([["parent_id." * 6 + "name", "=", "x"]], "more than 5"),
        ):
            self.assertIn(cause, self.error("odoo_search", model="res.partner", domain=domain))

    def test_the_limit_counts_the_terms_that_were_sent(self):
        for count in (251, 500):
            domain = [OURS, *(["name", "!=", f"Nobody {number}"] for number in range(count - 1))]
            self.assertEqual(self.ids("res.partner", domain), self.ids("res.partner", [OURS]))

    def test_clear_values_are_forgiven(self):
        self.assertEqual(self.found(["type", "=", "Delivery"]), self.bea)
        self.assertEqual(self.found(["color", ">", "3"]), self.labs)
        self.assertEqual(self.found(["is_company", "=", "false"]), self.bea)
        self.assertEqual(self.found(["country_id", "=", "belgium"]), self.works)
        self.assertEqual(self.found(["country_id", "=", [self.works.country_id.id, "Belgium"]]), self.works)
        self.assertEqual(self.found(["name", "=", ["Bea", "Ant Labs"]]), self.labs | self.bea)

    def test_wrong_values_say_what_would_work(self):
        for condition, hint in (
            (["type", "=", "shipping"], "delivery (Delivery"),
            (["mobile", "=", "1"], "phone"),
            (["color", "=", "1,000"], "plain number"),
            (["create_date", ">", "01/02/2026"], "2026-01-31"),
            (["create_date", ">", "today -1M"], "minutes"),
            (["parent_id", "=", "Ant"], "Ant Labs"),
            (["country_id", "=", "Atlantis"], "Atlantis"),
            (["name.x", "=", "a"], "char field"),
        ):
            self.assertIn(hint, self.error("odoo_search", model="res.partner", domain=[condition]))
        self.assertIn("res.partner", self.error("odoo_search", model="res.partners"))
        self.assertIn("odoo_search", self.error("odoo_write", model="res.partner"))

    def test_scopes(self):
        def total(context, **arguments):
            result = self.ok("odoo_search", None, context, model="res.partner", **arguments)
            return result["scope"], result["total"]

        self.assertEqual(total(self.screen), ("screen", 3))
        either = ["|", ["color", "=", 1], ["ref", "=", False]]
        self.assertEqual(total(self.screen, domain=either, scope="screen"), ("screen", 1))
        self.assertEqual(total(self.screen, scope="selection"), ("selection", 1))
        self.assertEqual(total({**self.screen, "all_selected": True}, scope="selection"), ("selection", 3))
        self.assertGreater(total(self.screen, scope="all")[1], 3)
        form = {"model": "res.partner", "record_id": self.gone.id}
        self.assertEqual([total(form), total(form, domain=[OURS])], [("screen", 1), ("all", 3)])
        self.assertEqual(self.ok("odoo_search", None, self.screen, model="res.country")["scope"], "all")

    def test_a_scope_that_is_not_known_is_an_error(self):
        self.error("odoo_search", None, self.screen, model="res.country", scope="screen")
        self.error("odoo_search", None, {**self.screen, "selected_ids": []}, model="res.partner", scope="selection")
        self.error("odoo_search", None, {**self.screen, "search_domain": "nonsense"}, model="res.partner")
        self.error("odoo_search", None, {**self.screen, "search_domain": [["nope", "=", 1]]}, model="res.partner")

    def test_paging_gives_the_true_total(self):
        result = self.ok("odoo_search", None, self.screen, model="res.partner", order="color desc", limit=1, offset=1)
        self.assertEqual(
            ([r["id"] for r in result["records"]], result["total"], result["truncated"]), ([self.works.id], 3, True)
        )
        result = self.ok("odoo_search", model="res.country.state", limit=5000)
        self.assertEqual(result["total"], self.env["res.country.state"].search_count([]))
        self.assertLess(len(json.dumps(result)), 30_000)

    def test_archived_records_are_mentioned_and_come_on_request(self):
        result = self.ok("odoo_search", model="res.partner", domain=[["name", "=", "Gone"]])
        self.assertIn("include_archived", " ".join(result["notes"]))
        self.assertEqual(self.found(["name", "=", "Gone"], include_archived=True), self.gone)

    def test_values_are_plain_json_in_the_users_time_zone(self):
        self.env.cr.execute("UPDATE res_partner SET create_date = '2026-01-31 20:00' WHERE id = %s", [self.bea.id])
        self.bea.comment = "<p>Hello <b>there</b></p>"
        names = ["create_date", "comment", "email", "parent_id", "is_company", "type", "country_id.code", "child_ids"]
        result = self.ok("odoo_read", model="res.partner", ids=self.bea.id, fields=names)
        expected = ["2026-02-01 05:00:00+09:00", "Hello *there*", None, None, False, "delivery", "FR", []]
        self.assertEqual([result["records"][0][name] for name in names], expected)
        self.assertIn("Delivery", result["labels"]["type"]["delivery"])
        self.assertEqual(self.found(["create_date", "=", "2026-02-01"]), self.bea)
        self.assertEqual(self.found(["commercial_partner_id.create_date", "!=", "2026-02-01"]), self.works | self.labs)
        self.assertEqual(self.found(["create_date", "=", "2026-02-01 05:00"]), self.bea)
        self.assertEqual(self.found(["create_date", "=", "2026-01-31T20:00:00Z"]), self.bea)
        with freeze_time("2026-02-01 16:00"):
            self.assertEqual(self.found(["create_date", "=", "today-1d"]), self.bea)
        result = self.ok(
            "odoo_aggregate", model="res.partner", domain=[["id", "=", self.bea.id]], group_by="create_date"
        )
        self.assertEqual(result["groups"], [{"create_date": "2026-02", "__count": 1}])

    def test_a_photo_and_a_long_note_give_a_small_result(self):
        with file_open("base/static/img/avatar.png", "rb") as image:
            self.bea.write({"image_1920": base64.b64encode(image.read()), "comment": "<p>" + "word " * 40_000 + "</p>"})
        for arguments in ({}, {"fields": ["comment", "image_1920"]}):
            result = self.ok("odoo_read", model="res.partner", ids=[self.bea.id], **arguments)
            self.assertLess(len(json.dumps(result)), 5000)
            self.assertIn("comment", result["cut"])

    def test_groups(self):
        arguments = {"model": "res.partner", "group_by": ["country_id.code"], "measures": ["color:sum", "__count"]}
        result = self.ok("odoo_aggregate", None, self.screen, **arguments, order="color desc")
        expected = [
            {"country_id.code": "FR", "color:sum": 6, "__count": 2},
            {"country_id.code": "BE", "color:sum": 3, "__count": 1},
        ]
        self.assertEqual(result["groups"], expected)
        self.assertTrue(self.ok("odoo_aggregate", None, self.screen, **arguments, limit=1)["truncated"])
        nothing = self.ok(
            "odoo_aggregate", model="res.partner", domain=[["id", "=", 0]], measures=["color:sum", "color:avg"]
        )
        self.assertEqual(nothing["groups"], [{"color:sum": 0, "color:avg": None, "__count": 0}])
        self.assertIn("count_distinct", self.error("odoo_aggregate", model="res.partner", measures=["name:array_agg"]))

    def test_fields_that_are_not_stored_work_within_a_bound(self):
        self.assertEqual(self.found("|", ["company_type", "=", "Person"], ["color", "=", 5]), self.labs | self.bea)
        result = self.ok(
            "odoo_aggregate", None, self.screen, model="res.partner", group_by="company_type", measures="color:avg"
        )
        self.assertEqual([tuple(group.values()) for group in result["groups"]], [("company", 4, 2), ("person", 1, 1)])
        result = self.ok(
            "odoo_search", None, self.screen, model="res.partner", order="company_type desc, country_id.code"
        )
        self.assertEqual([record["id"] for record in result["records"]], [self.bea.id, self.works.id, self.labs.id])
        with patch.object(rows, "MAX_COMPUTED_ROWS", 2):
            self.assertIn(
                "at most 2", self.error("odoo_search", None, self.screen, model="res.partner", order="company_type")
            )

    def test_record_rules_hold_on_every_path(self):
        self.bea.parent_id = self.labs
        self.labs.email = "hidden@example.com"
        self.hide(self.labs)
        result = self.ok("odoo_search", None, self.screen, model="res.partner", fields=["parent_id.email"])
        self.assertEqual([record["parent_id.email"] for record in result["records"]], ["[restricted]", None])
        self.assertIn("can see", result["notes"][0])
        self.assertFalse(self.found(["parent_id.email", "like", "hidden"]))
        groups = self.ok("odoo_aggregate", None, self.screen, model="res.partner", group_by=["parent_id.email"])
        self.assertNotIn("hidden", json.dumps(groups))
        errors = [
            self.error("odoo_read", model="res.partner", ids=[id_]).replace(str(id_), "")
            for id_ in (self.labs.id, 999_999)
        ]
        self.assertEqual(*errors)
        self.assertNotIn("notes", self.ok("odoo_search", model="res.country"))

    def test_sudo_on_the_caller_widens_nothing(self):
        self.hide(self.labs)
        self.assertEqual(
            self.brain().sudo().call_tool("odoo_search", {"model": "res.partner"}, self.screen)["total"], 2
        )

    def test_secrets_are_refused_for_administrators_too(self):
        self.assertIn("refused", self.error("odoo_search", self.admin, model="ir.config_parameter", fields=["value"]))
        self.assertIn("refused", self.error("odoo_search", self.admin, model="res.config.settings"))
        for tool, arguments in (
            ("odoo_search", {"fields": ["smtp_pass"]}),
            ("odoo_search", {"order": "smtp_pass"}),
            ("odoo_search", {"domain": [["smtp_pass", "like", "a"]]}),
            ("odoo_search", {"domain": [["create_uid", "any", [["password", "=", "a"]]]]}),
            ("odoo_read", {"ids": [1], "fields": ["create_uid.api_key_ids.name"]}),
            ("odoo_aggregate", {"group_by": ["smtp_pass"]}),
            ("odoo_aggregate", {"measures": ["smtp_pass:count_distinct"]}),
        ):
            self.assertIn("refused", self.error(tool, self.admin, model="ir.mail_server", **arguments))

    def test_tokens_are_stripped_from_urls(self):
        for text in (
            "see https://x.example/my/orders/7?a=1&amp;access_token=S3CRET#top",
            "/mail/view?model=a&token=S3CRET",
            "https://x.example/calendar/join_videocall/S3CRET0123456789abcdef0123",
            "https://x.example/chat/4/S3CRET",
            "postgres://odoo:S3CRET@db.example/x",
        ):
            self.bea.street = text
            street = self.ok("odoo_read", model="res.partner", ids=[self.bea.id], fields=["street"])["records"][0][
                "street"
            ]
            self.assertEqual(("S3CRET" in street, "[hidden]" in street), (False, True), street)
        for text in ("INV/2026/00001", "https://x.example/shop/large-desk-12?page=2"):
            self.assertEqual(strip_tokens(text), text)

    def test_exclusions_vanish_from_prompts_and_tools(self):
        self.bea.email = "bea@example.com"
        form = {"model": "res.partner", "record_id": self.bea.id, "unsaved": {"email": "new@example.com"}}
        self.assertIn("bea@example.com", self.brain()._build_system_prompt(form))
        email = self.env["ir.model.fields"]._get("res.partner", "email")
        self.env["ai.exclusion"].with_user(self.admin).create(
            [
                {"model_id": email.model_id.id, "field_id": email.id},
                {"model_id": self.env["ir.model"]._get_id("res.country")},
            ]
        )
        self.assertNotRegex(
            self.brain()._build_system_prompt(form), r'@example\.com|res\.country\b[^.]|"France"| email\b'
        )
        for model, name in (
            ("res.partner", "email"),
            ("res.partner", "email_formatted"),
            ("res.users", "email"),
            ("res.partner", "country_code"),
        ):
            self.error("odoo_search", model=model, fields=[name])
        self.error("odoo_schema", model="res.country")
        self.assertNotIn('"res.country"', json.dumps(self.ok("odoo_schema", search="country")))
        self.assertEqual(
            self.ok("odoo_read", model="res.partner", ids=[self.bea.id])["records"][0]["display_name"], "Bea"
        )

    def test_a_tool_cannot_write(self):
        def compute(records):
            records.env.cr.execute("UPDATE res_partner SET city = 'Changed'")

        with (
            patch.object(self.registry["res.partner"], "_compute_company_type", compute),
            self.assertLogs("odoo.sql_db"),
        ):
            self.assertIn(
                "write", self.error("odoo_read", model="res.partner", ids=[self.bea.id], fields=["company_type"])
            )
        self.bea.street = "Writable again"
        self.env.flush_all()
        self.assertFalse(self.bea.city)

    def test_a_slow_query_is_cancelled_and_the_conversation_goes_on(self):
        def compute(records):
            records.env.cr.execute(SQL("SELECT pg_sleep(60)"), log_exceptions=False)

        self.configure(query_timeout=0.5)
        slow = call("odoo_read", {"model": "res.partner", "ids": [self.bea.id], "fields": ["company_type"]})
        self.llm.script(slow, say("That took too long."))
        with patch.object(self.registry["res.partner"], "_compute_company_type", compute):
            self.assertEqual(self.brain().chat("Go")["message"], "That took too long.")
        self.assertIn("time limit of 0.5 s", tool_results(self.llm.requests[-1])[0]["error"])
        self.assertEqual(self.env.execute_query(SQL("SHOW statement_timeout")), [("0",)])

    def test_schema_by_model_and_by_words(self):
        fields = self.ok("odoo_schema", model="res.partner", search="address type")["fields"]
        self.assertIn("delivery", next(field for field in fields if field["name"] == "type")["values"])
        result = self.ok("odoo_schema", search="currency rates")
        self.assertEqual(result["models"][0]["model"], "res.currency.rate")
        self.assertNotIn("ir.cron", json.dumps(self.ok("odoo_schema", search="scheduled cron")))
        self.error("odoo_schema")

    def test_a_source_says_what_was_asked_and_opens_those_rows(self):
        domain = [
            ["is_company", "=", True],
            "|",
            ["country_id", "=", self.labs.country_id.id],
            ["create_date", "<", "today"],
        ]
        self.llm.script(call("odoo_search", {"model": "res.partner", "domain": domain}), say("It is Ant Labs."))
        exchange = self.brain().chat("Which?", self.screen)["exchange"]
        [source] = [part for part in exchange["parts"] if part["type"] == "source"]
        label = "Contact on screen, where Is a Company: yes, (Country is France or Created on before today): 1 row"
        self.assertEqual(source["label"], label)
        # As the user, whose time zone says when a day begins.
        opened = self.env[source["model"]].with_user(self.user).with_context(tz=self.user.tz)
        self.assertEqual(opened.search(source["domain"]), self.labs)
        self.assertIn(f'<a href="/odoo/res.partner/{self.labs.id}">Ant Labs</a>', exchange["html"])
