from odoo.tests import TransactionCase, tagged

from ...core.schema import FieldInfo
from ...models.location.records.formats import ISO_DATE, NAMED_MONTH, Formats


@tagged("post_install", "-at_install")
class TestTimes(TransactionCase):
    def test_a_person_reads_their_own_clock_and_a_model_24_hours(self):
        self.env["res.lang"]._activate_lang("de_DE")
        for lang, date_format, expected in (
            ("en_US", NAMED_MONTH, "Mar 1, 2027 2:30 PM"),
            ("en_US", None, "03/01/2027 2:30 PM"),
            ("de_DE", NAMED_MONTH, "01.03.2027 14:30"),
            ("en_US", ISO_DATE, "2027-03-01 14:30"),
        ):
            formats = Formats(self.env(context={"lang": lang}), date_format)
            text = formats.text(FieldInfo("date", "datetime", "Date"), "2027-03-01 14:30:00+01:00")
            self.assertEqual(" ".join(text.split()), expected)
