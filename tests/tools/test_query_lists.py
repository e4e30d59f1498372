from odoo import Command
from odoo.tests import tagged

from ...models.location.records.lists import head_of_list
from ...models.location.records.reader import MAX_LISTED
from ..common import SamCase


@tagged("post_install", "-at_install")
class TestQueryLists(SamCase):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        children = [Command.create({"name": f"Contact {n:03}", "active": n % 10 != 0}) for n in range(100)]
        cls.company = cls.env["res.partner"].create({"name": "Crowded", "is_company": True, "child_ids": children})

    def test_the_head_of_each_list_is_what_the_orm_reads(self):
        for record in (self.company, self.user, self.env.company, self.env.ref("base.us")):
            for active_test in (True, False):
                record = record.with_context(active_test=active_test)
                for name in (name for name, field in record._fields.items() if field.type == "one2many"):
                    with self.subTest(model=record._name, name=name, active_test=active_test):
                        self.env.invalidate_all()
                        head, total = head_of_list(record, name, 5)
                        self.assertEqual((head.ids, total), (record[name].ids[:5], len(record[name])))

    def test_a_long_list_is_counted_but_not_loaded(self):
        for name in ("child_ids", "child_ids.name"):
            with self.subTest(name):
                self.env.invalidate_all()
                arguments = {"model": "res.partner", "ids": self.company.ids, "fields": [name]}
                result = self.brain().call_tool("odoo_read", arguments)
                self.assertEqual(len(result["records"][0][name]), MAX_LISTED)
                self.assertRegex(result["cut"][name], f"first {MAX_LISTED} of (up to )?90")
                self.env.invalidate_all()
        head_of_list(self.company, "child_ids", MAX_LISTED)
        self.assertFalse(self.env.cache.contains(self.company, self.company._fields["child_ids"]))
