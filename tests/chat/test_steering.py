from unittest.mock import patch

from freezegun import freeze_time

from odoo import Command
from odoo.tests import tagged
from odoo.tools.date_utils import parse_date

from ...core.turns.turn import Turn
from ...models.tools.query import sources
from ..common import SamHttpCase
from ..scripted_model import Answer, call, say, tool_call
from .test_small_model import SmallCase

SEARCH = """<search>
    <filter name="companies" string="Companies" domain="[('is_company', '=', True)]"/>
    <filter name="people" string="People" domain="[('is_company', 'in', [False])]"/>
    <searchpanel><field name="country_id"/><field name="category_id" select="multi"/></searchpanel>
</search>"""
ARCHS = {
    "list": '<list editable="bottom"><field name="name"/><field name="city"/></list>',
    "kanban": '<kanban><templates><t t-name="card"><field name="name"/></t></templates></kanban>',
    "graph": '<graph><field name="is_company"/></graph>',
    "pivot": '<pivot><field name="is_company" type="row"/></pivot>',
}


def steer(**arguments):
    return call("odoo_view", arguments), say("I filtered the list.")


class TourCase(SamHttpCase):
    def setUp(self):
        super().setUp()
        self.configure(turns_per_hour="0")
        cities = {"Alder": "Ghent", "Birch": "Ghent", "Cedar": "Lyon", "Dora": "Ghent", "Emil": "Lyon", "Finn": "Lyon"}
        rows = [{"name": name, "city": city, "is_company": name < "D", "ref": "ST"} for name, city in cities.items()]
        rows += [{"name": "Gone", "ref": "ST", "active": False}, {"name": "Outside", "city": "Lyon"}]
        self.partners = self.env["res.partner"].create(rows)
        self.partners.filtered(lambda one: one.city == "Ghent").country_id = self.env.ref("base.be")
        self.partners[0].category_id = self.env["res.partner.category"].create({"name": "Oldest"})
        views = {
            kind: self.env["ir.ui.view"].create({"model": "res.partner", "arch": arch, "priority": 99})
            for kind, arch in (ARCHS | {"search": SEARCH}).items()
        }
        action = {"name": "Steered", "res_model": "res.partner", "domain": "[('ref', '=', 'ST')]"}
        action |= {"context": "{'search_default_companies': 1}", "search_view_id": views["search"].id}
        action["view_ids"] = [
            Command.create({"sequence": place, "view_mode": kind, "view_id": views[kind].id})
            for place, kind in enumerate(ARCHS)
        ]
        self.url = f"/odoo/action-{self.env['ir.actions.act_window'].create(action).id}"
        self.env.ref("base.user_demo").group_ids |= self.env.ref("base.group_partner_manager")

    def tour(self, name):
        # Requests share one cursor in a test, and give up on it while a busy machine builds the first prompt.
        self.brain(self.env.ref("base.user_demo")).gather_context({"url": self.url})
        self.start_tour(self.url, name, login="demo", timeout=300)
        self.assertFalse(self.llm.queue)

    def steer_each_view(self):
        self.llm.script(
            *steer(view="list", domain=[["city", "=", "Ghent"]], order="name desc"),
            *steer(view="kanban", scope="all", domain=[["is_company", "=", False]], group_by=["city"]),
            *steer(view="graph", domain=[["create_date", ">=", "today =1d"]], group_by=["create_date"]),
            *steer(group_by=["city"], measure="__count", order="__count desc"),
        )
        self.tour("sam_steer_views")


@tagged("post_install", "-at_install", "sam_once")
class TestSteeringTours(TourCase):
    browser_size = "1600x900"

    def test_a_list_a_kanban_and_a_graph(self):
        self.steer_each_view()

    def test_only_the_right_rows_and_no_lost_work(self):
        in_lyon = {"model": "res.partner", "domain": [["city", "=", "Lyon"]]}
        self.llm.script(
            *(call("odoo_aggregate", in_lyon), say("Few.")),
            *(call("odoo_aggregate", in_lyon | {"scope": "all"}), say("More.")),
            *steer(domain=[["is_company", "=", True]]),
            *steer(domain=[["is_company", "=", False]], scope="screen"),
            *steer(domain=[["active", "=", False]], scope="all"),
            *steer(scope="all"),
            *steer(view="graph"),
            *steer(scope="all"),
            *steer(domain=[["city", "=", "Lyon"]]),
            *steer(domain=["|", ["city", "=", "Lyon"], "!", ["category_id", "not any", [["name", "=", "Oldest"]]]]),
            *steer(view="pivot", scope="all"),
            *steer(group_by=["city"]),
            *steer(domain=[["city", "=", "Ghent"]]),
            *steer(domain=[["is_company", "=", True]]),
        )
        self.tour("sam_steer_with_care")
        self.assertEqual(self.partners[0].name, "Aspen")


@tagged("post_install", "-at_install", "sam_once")
class TestSteeringOnAPhone(TourCase):
    browser_size = "375x667"
    touch_enabled = True

    def test_a_list_a_kanban_and_a_graph(self):
        self.steer_each_view()


@tagged("post_install", "-at_install", "sam_apps")
class TestSteering(SmallCase):
    def result(self, screen=None, **arguments):
        toolbox = self.env["ai.toolbox"].with_user(self.user)
        screen = toolbox.env["ai.location.resolver"]._locate(screen or self.list)
        return toolbox._call("odoo_view", arguments, toolbox._tool_context(screen))

    def card(self, question, *replies, **options):
        [part] = self.ask(question, *replies, **options)["parts"]
        self.assertEqual(part["type"], "view", part)
        return part

    def test_what_a_view_cannot_do_is_an_error(self):
        for arguments, error in (
            ({"view": "gantt"}, "no gantt view. It has: list, kanban"),
            ({"view": "form"}, "no form view"),
            ({"group_by": ["partner_id.country_id"]}, "cannot group by partner_id.country_id"),
            ({"group_by": ["amount_total"]}, "cannot group by amount_total"),
            ({"view": "kanban", "group_by": ["user_id", "state"]}, "takes 1 group_by"),
            ({"view": "calendar", "group_by": ["user_id"]}, "takes 0 group_by"),
            ({"order": "partner_id.name"}, "cannot sort by"),
            ({"view": "pivot", "order": "name"}, "cannot be sorted"),
            ({"view": "graph", "measure": "amount_total:avg"}, "cannot compute"),
            ({"measure": "amount_total"}, "Only a graph"),
            ({"domain": [["is_expired", "=", True]]}, "cannot filter by is_expired"),
            ({"domain": [["state", "=", "draft"]]}, "hides rows"),
            ({"domain": [["state", "=", "drafty thing"]]}, "state"),
            ({"order": "__count desc"}, "Only groups"),
            ({"group_by": ["user_id"], "order": "amount_total:avg desc"}, "cannot sort by amount_total:avg"),
            ({}, "Say what to change"),
            ({"domain": [], "scope": "screen"}, "Say what to change"),
        ):
            with self.subTest(arguments):
                self.assertIn(error, self.result(**arguments).data["error"])
        self.assertIn("No view of several", self.result(self.form, group_by=["state"]).data["error"])

    def test_a_large_models_claim_about_the_view_reaches_nobody(self):
        self.configure(compact_prompt="False")
        nothing = {"domain": [["amount_total", "<", -5]]}
        early = Answer("I have filtered it.", [tool_call("odoo_view", nothing)])
        self.llm.script(call("odoo_schema", {"model": "sale.order"}), early, say("I filtered the list."))
        with patch.object(Turn, "_note_text", autospec=True, side_effect=Turn._note_text) as streamed:
            done = self.brain().chat("Only the negative ones", self.list)
        # What comes before the call can only be taken back.
        self.assertEqual("".join(one.args[1] for one in streamed.call_args_list), early.text)
        self.assertEqual({done["message"], done["exchange"]["text"]}, {"This is what I understood for the open view:"})
        self.assertEqual(done["parts"][0]["cautions"], ["No rows match."])
        stored = self.env["ai.message"].search([("conversation_id", "=", done["conversation_id"])])
        self.assertNotIn("filtered", str(stored.mapped("content")))

    def test_a_large_model_still_explains_a_refusal_and_answers_the_rest(self):
        self.configure(compact_prompt="False")
        self.llm.script(call("odoo_view", {"view": "gantt"}), say("There is no such view."))
        self.assertEqual(self.brain().chat("As a Gantt chart", self.list)["message"], "There is no such view.")
        count = Answer("I grouped the list.", [tool_call("odoo_aggregate", {"model": "sale.order"})])
        self.llm.script(call("odoo_view", {"group_by": ["user_id"]}), count, say("There are a few."))
        done = self.brain().chat("By salesperson, and how many are there?", self.list)
        self.assertEqual(done["exchange"]["text"], "There are a few.")
        self.assertEqual([part["type"] for part in done["parts"]], ["view", "source"])

    def test_a_question_that_needs_no_tool_keeps_its_answer(self):
        self.configure(compact_prompt="False")
        both = say("I grouped the list. [REST] A locked order cannot be edited.")
        self.llm.script(call("odoo_view", {"group_by": ["user_id"]}), both)
        done = self.brain().chat("By salesperson, and what does Locked mean?", self.list)
        expected = "A locked order cannot be edited.\n\nThis is what I understood for the open view:"
        self.assertEqual(done["exchange"]["text"], expected)
        self.assertIn("[REST]", str(self.llm.requests[-1]))
        stored = self.env["ai.message"].search([("conversation_id", "=", done["conversation_id"])])
        self.assertNotRegex(str(stored.mapped("content")), "REST|I grouped")

    def test_a_range_is_one_facet_that_stays_relative(self):
        domain = [["date_order", ">=", "today -7d"], ["amount_total", ">", 5], ["date_order", "<=", "today"]]
        [part] = self.result(domain=domain).parts
        dates, amounts = part["facets"]
        self.assertEqual(dates["moving"], ["&", domain[0], domain[2]])
        self.assertEqual(dates["domain"][1][2], str(parse_date("today -7d", self.env(user=self.user))))
        self.assertEqual(amounts, {"label": "Total > 5", "domain": [domain[1]]})

    def test_a_sources_facets_repeat_no_query_and_stay_from_the_model(self):
        toolbox = self.env["ai.toolbox"].with_user(self.user)
        screen = toolbox.env["ai.location.resolver"]._locate(self.list)
        domain = [["user_id", "=", self.user.name], ["date_order", ">=", "today -7d"]]

        def count():
            before = self.cr.sql_log_count
            arguments = {"model": "sale.order", "domain": domain}
            result = toolbox._call("odoo_aggregate", arguments, toolbox._tool_context(screen))
            return result, self.cr.sql_log_count - before

        count()  # fills the caches
        result, queries = count()
        with patch.object(sources, "has_facets", return_value=False):
            plain, plain_queries = count()
        self.assertEqual(len(result.source["facets"]), 2)
        self.assertEqual((result.data, queries), (plain.data, plain_queries))

    def test_archived_rows_count_in_the_comparison(self):
        self.env["res.partner"].create([{"name": "Here", "ref": "Q"}, {"name": "Gone", "ref": "Q", "active": False}])
        live = {"domain": [["ref", "=", "Q"]], "context": {}}
        same = self.env["ai.panel"].with_user(self.user).are_same_rows
        self.assertTrue(
            same("res.partner", live, {"domain": [["ref", "=", "Q"], ["name", "=", "Here"]], "context": {}})
        )
        self.assertFalse(same("res.partner", live, live | {"context": {"active_test": False}}))
        self.assertFalse(same("res.partner", live | {"context": {"active_test": False}}, live))
        as_many = {"domain": [["ref", "=", "Q"], ["active", "=", False]], "context": {}}
        self.assertFalse(same("res.partner", live, as_many))

    def test_a_small_model_steers(self):
        sql = "CREATE VIEW v AS SELECT * FROM t WHERE customer = 'Northwind' GROUP BY strftime('%Y-%m', order_date)"
        part = self.card("only Northwind, grouped by order date, by month", sql)
        self.assertEqual(part["lines"], ["Customer is Northwind", "Grouped by: Order Date (Month)"])
        self.assertEqual((part["group_by"], part["view"], part["keeps_facets"]), (["date_order:month"], None, True))
        part = self.card("als Kanban, nach total", "CREATE VIEW kanban AS SELECT * FROM t ORDER BY total DESC")
        self.assertEqual((part["view"], part["order"]), ("kanban", [{"name": "amount_total", "asc": False}]))
        sql = "CREATE VIEW graph AS SELECT customer, SUM(total) FROM t GROUP BY customer ORDER BY 2 DESC"
        part = self.card("switch to a graph of the total by customer", sql)
        self.assertEqual((part["measure"], part["order"][0]["name"]), ("amount_total", "amount_total"))

    @freeze_time("2031-03-12 10:00")
    def test_a_small_models_dates_stay_relative(self):
        for words, test, moving in (
            ("last month", "BETWEEN '2031-02-01' AND '2031-02-28'", ["today =1d -1m", "today =1d -1d"]),
            ("this year", "LIKE '2031%'", ["today =1m =1d", "today =1m =1d +1y -1d"]),
            ("last week", "BETWEEN '2031-03-02' AND '2031-03-08'", ["today =week_start -1w", "today =week_start -1d"]),
            ("the last 12 days", "> date('now', '-12 days')", ["today -12d"]),
            ("February 2031", "LIKE '2031-02%'", ["2031-02-01", "2031-02-28"]),
        ):
            with self.subTest(words):
                sql = f"CREATE VIEW v AS SELECT * FROM t WHERE order_date {test}"
                [facet] = self.card(f"only with an order date in {words}", sql)["facets"]
                self.assertEqual([term[2] for term in facet.get("moving", facet["domain"]) if term != "&"], moving)

    def test_a_small_models_today_stays_relative(self):
        sql = "CREATE VIEW v AS SELECT * FROM t WHERE expiration = date('now')"
        [facet] = self.card("only those with an expiration today", sql)["facets"]
        self.assertEqual(facet["moving"], ["&", ["validity_date", ">=", "today"], ["validity_date", "<=", "today"]])

    def test_a_question_for_figures_does_not_steer(self):
        for question, select in (
            ("how many for Northwind?", "SELECT COUNT(*) FROM t WHERE customer = 'Northwind'"),
            ("average total by customer", "SELECT customer, AVG(total) FROM t GROUP BY customer"),
        ):
            with self.subTest(question):
                kinds = [part["type"] for part in self.ask(question, f"CREATE VIEW v AS {select}")["parts"]]
                self.assertIn("source", kinds)
                self.assertNotIn("view", kinds)

    def test_a_small_model_asks_where_the_search_bar_hides_the_rows(self):
        sql = "CREATE VIEW v AS SELECT * FROM t WHERE status = 'Quotation'"
        [part] = self.ask("only those with the status Quotation", sql, sql)["parts"]
        self.assertEqual(part["options"][0]["label"], "Without the filters of the search bar; Status is Quotation")
        card, _choices = self.env["ai.panel"].with_user(self.user).choose(part["id"], 0)["parts"]
        self.assertFalse(card["keeps_facets"])

    def test_a_small_models_guess_does_not_steer(self):
        sql = "CREATE VIEW v AS SELECT * FROM t WHERE total > 300"
        self.assertEqual([part["type"] for part in self.ask("only the nice ones", sql, sql)["parts"]], ["choices"])

    def test_what_is_no_view_is_answered_or_declined(self):
        done = self.ask(
            "only the 2 with the highest total", "CREATE VIEW v AS SELECT name FROM t ORDER BY total DESC LIMIT 2"
        )
        self.assertEqual(len(self.rows(done)), 2)
        sql = "CREATE VIEW calendar AS SELECT * FROM t GROUP BY customer"
        self.assertIn("left it as it is", self.ask("calendar by customer", sql, sql)["message"])
