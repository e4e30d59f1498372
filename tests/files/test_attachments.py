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
        self.assertIn("This scan has no text", scan["notes"][0])
        for values, cause in (
            ({"raw": b""}, "is empty"),
            ({"type": "url", "url": f"{self.llm.url}/models"}, "a link to a web address"),
            ({"raw": samples.pdf("Bill")[:300]}, "damaged"),
        ):
            self.assertIn(cause, self.error("odoo_attachment", id=self.attach("odd.pdf", **values).id))

    def test_only_files_of_records_in_reach(self):
        unreadable = self.attach("a.txt", self.env["ir.cron"].search([], limit=1), raw=b"Secret", public=True)
        picture = self.attach("b.txt", res_field="image_1920", raw=b"Secret")
        excluded = self.attach("c.txt", self.env.ref("base.be"), raw=b"Secret")
        self.env["ai.exclusion"].create({"model_id": self.env["ir.model"]._get_id("res.country")})
        for id_ in (unreadable.id, picture.id, excluded.id, 10**12):
            self.assertIn("not among those", self.error("odoo_attachment", id=id_))
