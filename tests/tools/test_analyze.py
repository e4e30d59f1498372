import json
import random
import statistics
import tempfile
from contextlib import closing
from pathlib import Path
from unittest.mock import patch

from freezegun import freeze_time

from odoo.tests import tagged
from odoo.tools import SQL

from ...core.flow import ToolError
from ...core.tools import deadline
from ...core.tools.workspace import Workspace
from ...models.tools import ai_tool_odoo_analyze, ai_toolbox
from ...models.tools.query import stored
from ..common import SamCase, ToolMixin
from ..scripted_model import call, say, tool_results

OURS = ["ref", "=", "sam"]
ENDLESS = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n)"


@tagged("post_install", "-at_install", "sam_once")
class TestAnalyze(ToolMixin, SamCase):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.user.tz = "Asia/Tokyo"
        pick = random.Random(15)
        countries = [cls.env.ref(f"base.{code}").id for code in ("be", "fr", "jp")]
        cls.tags = cls.env["res.partner.category"].create([{"name": "Gold"}, {"name": "Été"}])
        values = (
            {
                "name": f"Partner {number}",
                "ref": "sam",
                "color": pick.randrange(10),
                "partner_latitude": round(pick.uniform(-80, 80), 3),
                "is_company": pick.random() < 0.5,
                "country_id": pick.choice([*countries, False]),
                "category_id": pick.sample(cls.tags.ids, pick.randrange(3)),
                "active": pick.random() < 0.9,
            }
            for number in range(60)
        )
        cls.partners = cls.env["res.partner"].create(list(values))
        cls.vault = cls.partners.create({"name": "Vault", "ref": "sam", "email": "marker@example.com", "color": 99})
        cls.partners.filtered("active")[0].parent_id = cls.vault
        model_id = cls.env["ir.model"]._get_id("res.partner")
        cls.env["ir.rule"].create({"model_id": model_id, "domain_force": f"[('id', '!=', {cls.vault.id})]"})

    def query(self, sql, fields=("color",), domain=(), **more):
        return {
            "tables": {"p": {"model": "res.partner", "fields": fields, "domain": [OURS, *domain], **more}},
            "sql": sql,
        }

    def rows(self, *arguments, **more):
        return self.ok("odoo_analyze", **self.query(*arguments, **more))["rows"]

    def test_it_agrees_with_the_orm(self):
        pick = random.Random(7)
        functions = {"sum": sum, "min": min, "max": max, "avg": statistics.mean, "median": statistics.median}
        conditions = [["color", ">", 3], ["is_company", "=", True], ["country_id.code", "!=", "FR"], ["id", ">", 0]]
        for _round in range(60):
            key = pick.choice(["is_company", "country_id", "country_id.code", "color", "company_type"])
            measure, function = pick.choice(["color", "partner_latitude"]), pick.choice(list(functions))
            domain, archived = pick.sample(conditions, 2), pick.random() < 0.3
            partners = self.partners.with_user(self.user).with_context(active_test=not archived)
            groups = {}
            for partner in partners.search([OURS, *domain]):
                value = next(iter(partner.mapped(key)), None)
                groups.setdefault(getattr(value, "id", value), []).append(partner[measure])
            sql = f"SELECT {key.replace('.', '__')}, {function}({measure}) FROM p GROUP BY 1"
            with patch.object(stored, "BATCH_SIZE", 7):
                found = dict(self.rows(sql, [key, measure], domain, include_archived=archived))
            self.assertEqual(found.keys(), groups.keys(), sql)
            for value, members in groups.items():
                self.assertAlmostEqual(found[value], functions[function](members), 5, sql)

    def test_no_sql_reaches_anything_but_its_tables(self):
        temporary = tempfile.TemporaryDirectory()
        self.addCleanup(temporary.cleanup)
        folder = Path(temporary.name)
        others = ["sqlite_master", "sqlite_schema", "sqlite_temp_master", "pragma_database_list", "res_partner"]
        others += ["pragma_table_info('p')", "dbstat", "sqlite_stmt", "main.sqlite_master"]
        reads = ["SELECT * FROM {}", "SELECT count(*) FROM {}", "SELECT 1 FROM p WHERE EXISTS (SELECT * FROM {})"]
        reads += ["WITH x AS (SELECT * FROM {}) SELECT * FROM x", "SELECT id FROM p UNION SELECT 1 FROM {}"]
        statements = [read.format(other) for read in reads for other in others]
        statements += [f"ATTACH '{folder}/a.db' AS a", f"VACUUM INTO '{folder}/b.db'", "PRAGMA temp_store = FILE"]
        statements += ["DELETE FROM p", "UPDATE p SET id = 2", "INSERT INTO p VALUES (3)", "DROP TABLE p", "BEGIN"]
        statements += ["CREATE TEMP TABLE t AS SELECT 1", "SELECT 1; DELETE FROM p", "EXPLAIN SELECT 1"]
        statements += [f"SELECT load_extension('{folder}/x')", "SELECT sqlite_version()", "SELECT zeroblob(9)"]
        with closing(Workspace()) as workspace:
            workspace.create("p", {"id": "INTEGER"})
            workspace.insert("p", [[1]])
            for statement in statements:
                for prefix in ("", " \n", "WITH z AS (SELECT 1) "):
                    with self.subTest(prefix + statement), self.assertRaises(ToolError):
                        workspace.select(prefix + statement, 10)
            self.assertEqual(workspace.select("SELECT * FROM p", 10).rows, [(1,)])
        self.assertEqual(list(folder.iterdir()), [])

    def test_rules_secrets_and_exclusions_hold(self):
        result = self.ok("odoo_analyze", **self.query("SELECT * FROM p", ["color", "parent_id.email"]))
        self.assertNotIn("marker", json.dumps(result))
        self.assertNotIn(self.vault.id, [row[0] for row in result["rows"]])
        self.assertIn("cannot read is NULL", " ".join(result["tables"]["p"]["notes"]))
        self.assertIn("refused", self.error("odoo_analyze", **self.query("SELECT 1", ["create_uid.password"])))
        email = self.env["ir.model.fields"]._get("res.partner", "email")
        self.env["ai.exclusion"].create({"model_id": email.model_id.id, "field_id": email.id})
        self.assertIn("refused", self.error("odoo_analyze", **self.query("SELECT email FROM p", ["email"])))

    def test_sqlites_habits_give_no_wrong_figure(self):
        self.assertEqual(self.rows("SELECT count(*) / (count(*) * 4), 'a/b' FROM p; -- 1/2"), [[0.25, "a/b"]])
        self.assertIn("p(id, color)", self.error("odoo_analyze", **self.query('SELECT sum("colour") FROM p')))
        with freeze_time("2026-01-31 20:00"):
            self.assertEqual(self.rows("SELECT date('now'), CURRENT_DATE FROM p LIMIT 1"), [["2026-02-01"] * 2])
        partner = self.partners.filtered("active")[1]
        self.env.cr.execute("UPDATE res_partner SET create_date = '2026-01-31 20:00' WHERE id = %s", [partner.id])
        partner.invalidate_recordset()
        found = self.rows("SELECT create_date FROM p", ["create_date"], [["id", "=", partner.id]])
        self.assertEqual(found, [["2026-02-01 05:00:00"]])

    def test_lists_are_json(self):
        sql = "SELECT count(*) FROM p, json_each(category_id__name) WHERE value LIKE 'éT_'"
        expected = self.partners.search_count([OURS, ("category_id", "in", self.tags[1].ids)])
        self.assertEqual(self.rows(sql, ["category_id"]), [[expected]])
        self.assertIn("another table", self.error("odoo_analyze", **self.query("SELECT 1", ["child_ids.name"])))

    def test_limits(self):
        with patch.object(ai_tool_odoo_analyze, "MAX_LOADED_ROWS", 10):
            self.assertIn("more than 10 rows", self.error("odoo_analyze", **self.query("SELECT count(*) FROM p")))
        result = self.ok("odoo_analyze", **self.query("SELECT a.id FROM p a, p b"))
        self.assertEqual((len(result["rows"]), result["truncated"]), (200, True))
        self.configure(query_timeout=120)
        large = f"{ENDLESS} SELECT i || printf('%500000d', i) AS text FROM n ORDER BY text"
        self.assertIn("256 MB", self.error("odoo_analyze", **self.query(large)))
        self.configure(query_timeout=1)
        with patch.object(deadline.time, "sleep") as pause:
            self.assertIn("time limit", self.error("odoo_analyze", **self.query(f"{ENDLESS} SELECT max(i) FROM n")))
        pause.assert_called()

    def test_the_time_limit_is_for_the_whole_call(self):
        def compute(records):
            for _statement in range(50):
                records.env.cr.execute(SQL("SELECT pg_sleep(0.1)"), log_exceptions=False)
            self.fail("Each statement had the whole limit")

        self.configure(query_timeout=0.5)
        with patch.object(self.registry["res.partner"], "_compute_company_type", compute):
            self.assertIn(
                "time limit of 0.5 s", self.error("odoo_search", model="res.partner", fields=["company_type"])
            )

    def test_the_results_of_a_turn_have_a_limit(self):
        pages = [call("odoo_search", {"model": "res.country", "fields": ["code"], "offset": n}) for n in range(3)]
        self.llm.script(*pages, say("Many."))
        with patch.object(ai_toolbox, "MAX_TURN_LENGTH", 2000):
            self.brain().chat("List them")
        results = tool_results(self.llm.requests[-1])
        self.assertIn("records", results[0])
        self.assertIn("would pass 2000 characters", results[-1]["error"])

    def test_only_figures_from_rows_are_supported(self):
        total = sum(self.partners.filtered("active").mapped("color"))
        for sql, figure, is_supported in (
            ("SELECT sum(color) FROM p", total, True),
            (f"SELECT sum(color) FROM p HAVING sum(color) >= {total}", total, True),
            ("SELECT sum(color) * 60 FROM p", total * 60, True),
            ("SELECT sum(color) * 1.25 FROM p", total * 1.25, False),
            ("SELECT sum(color) + 4000 FROM p", total + 4000, False),
            ("SELECT sum(CASE WHEN color > 2 THEN 4321 END) / sum(color > 2) FROM p", 4321, False),
            ("SELECT 4321", 4321, False),
            ("SELECT count(*), 4000 + 321 FROM p", 4321, False),
            ("SELECT (4000 + 321) * 2 AS x FROM p WHERE color > 2", 8642, False),
            ("SELECT sum(color) * 0 + 4321 FROM p", 4321, False),
            ("WITH k(a, b) AS (VALUES (29, 149)) SELECT a * b FROM k, p", 4321, False),
            ("SELECT 'about 4321' FROM p WHERE color > 2", 4321, False),
        ):
            with self.subTest(sql):
                answer = say(f"It is {figure}.")
                self.llm.script(call("odoo_analyze", self.query(sql)), *[answer] * (1 if is_supported else 2))
                self.assertEqual(self.brain().chat("How much?")["unverified"], [] if is_supported else [str(figure)])

    def test_the_user_sees_a_table_the_rows_in_words_and_the_sql(self):
        sql = "SELECT country_id__name, count(*) AS people_there FROM p WHERE country_id GROUP BY 1"
        self.llm.script(call("odoo_analyze", self.query(sql, ["country_id"])), say("See the table."))
        table, source = self.brain().chat("Where?")["parts"]
        self.assertEqual([column["label"] for column in table["columns"]], ["Country", "People there"])
        self.assertEqual(
            table["rows"][0][0], {"text": "Belgium", "url": f"/odoo/res.country/{self.env.ref('base.be').id}"}
        )
        self.assertIn("Reference is “sam”", source["label"])
        self.assertEqual(source["sql"], sql)
