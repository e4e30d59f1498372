from odoo.tests import tagged

from ..common import SamCase, ToolMixin
from . import samples
from .common import AskMixin


@tagged("post_install", "-at_install", "sam_once")
class TestAttachments(AskMixin, ToolMixin, SamCase):
    def setUp(self):
        super().setUp()
        self.configure(query_timeout=120)
        self.partner = self.env["res.partner"].create({"name": "Supplier"})

    def attach(self, name, record=None, **values):
        record = record or self.partner
        return self.env["ir.attachment"].create(
            {"name": name, "res_model": record._name, "res_id": record.id, **values}
        )

    def test_a_records_pdf_is_listed_read_and_opened(self):
        bill = self.attach("bill.pdf", raw=samples.pdf("Café Müller\nTotal 1,210.50", "Terms"))
        [record] = self.ok("odoo_read", model="res.partner", ids=self.partner.ids)["records"]
        self.assertEqual(record["attachments"], [{"id": bill.id, "name": "bill.pdf"}])
        answer = self.ask("odoo_attachment", {"id": bill.id}, "The PDF says 1,210.50.")
        self.assertEqual(self.last_result()["text"], "[Page 1]\nCafé Müller\nTotal 1,210.50\n\n[Page 2]\nTerms")
        self.assertEqual((answer["unverified"], answer["parts"][0]["url"]), ([], f"/web/content/{bill.id}"))

    def test_each_odd_file_is_named_for_what_it_is(self):
        scan = self.ok("odoo_attachment", id=self.attach("scan.pdf", raw=samples.pdf("")).id)
        self.assertIn("cannot read a picture or a scanned page", scan["notes"][0])
        for values, cause in (
            ({"raw": b""}, "is empty"),
            ({"type": "url", "url": f"{self.llm.url}/models"}, "a link to a web address"),
            ({"raw": samples.pdf("Bill")[:300]}, "damaged"),
        ):
            self.assertIn(cause, self.error("odoo_attachment", id=self.attach("odd.pdf", **values).id))

    def test_the_user_reads_what_was_left_out_and_can_have_it_back(self):
        file = self.attach("a.csv", raw="Name;Net\nCafé;10\nBar;5\nTotal;15\n".encode("cp1252"))
        table = {"attachment": file.id}
        answer = self.ask("odoo_analyze", {"tables": {"t": table}, "sql": "SELECT sum(net) FROM t"})
        self.assertEqual(self.last_result()["rows"], [[15]])
        self.assertIn("4 (Total | 15)", answer["parts"][0]["cautions"][0])
        whole = self.ok("odoo_analyze", tables={"t": table | {"keep_rows": [4]}}, sql="SELECT name FROM t")
        self.assertEqual(whole["rows"], [["Café"], ["Bar"], ["Total"]])

    def test_arithmetic_on_a_column_that_was_not_understood_is_an_error(self):
        content = b"Who,Amount,Day,Size\nAnn Lee,900.00 DR,01/02/2026,2 by 3\nBo Li,108.43 CR,03/04/2026,4 by 5\n"
        tables = {"t": {"attachment": self.attach("a.csv", raw=content).id}}
        for sql, cause in (
            ("SELECT sum(amount) FROM t", "mixes units: CR, DR.*amount__cr.*amount__dr"),
            ("WITH c AS (SELECT replace(amount, ' DR', '') AS a FROM t) SELECT a * 2 FROM c", "mixes units"),
            ("SELECT who FROM t WHERE amount > 500", "mixes units"),
            ("SELECT who, amount FROM t ORDER BY 2", "mixes units"),
            ("SELECT who FROM t ORDER BY day DESC", "can mean"),
            ("SELECT max(day) FROM t", "can mean 2026-02-01 or 2026-01-02"),
            ("SELECT avg(CAST(size AS REAL)) FROM t", "size is text"),
        ):
            self.assertRegex(self.error("odoo_analyze", tables=tables, sql=sql), cause)
        sql = "SELECT sum(amount__dr) - sum(amount__cr), max(day__figures_1), "
        sql += "min(substr(who, instr(who, ' ') + 1)) FROM t"
        answer = self.ask("odoo_analyze", {"tables": tables, "sql": sql, "show": False})
        self.assertEqual(self.last_result()["rows"], [[791.57, "2026-04-03", "Lee"]])
        self.assertIn("In Day, “01/02/2026” was taken for 2026-02-01.", answer["parts"][0]["cautions"])

    def test_only_files_of_records_in_reach(self):
        unreadable = self.attach("a.txt", self.env["ir.cron"].search([], limit=1), raw=b"Secret", public=True)
        picture = self.attach("b.txt", res_field="image_1920", raw=b"Secret")
        excluded = self.attach("c.txt", self.env.ref("base.be"), raw=b"Secret")
        self.env["ai.exclusion"].create({"model_id": self.env["ir.model"]._get_id("res.country")})
        for id_ in (unreadable.id, picture.id, excluded.id, 10**12):
            self.assertIn("not among those", self.error("odoo_attachment", id=id_))
