import polib

from odoo.tests import TransactionCase, tagged

from ..dev import translations


@tagged("post_install", "-at_install", "sam_once")
class TestTranslations(TransactionCase):
    def test_the_template_has_todays_terms(self):
        shipped, current = (
            {entry.msgid for entry in polib.pofile(text)}
            for text in (translations.TEMPLATE.read_text(encoding="utf-8"), translations.export(self.env))
        )
        self.assertIn("Summarise these", current)
        self.assertEqual(shipped, current, "docs/development.md says how to renew the template")
