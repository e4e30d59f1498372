"""Files that a real LibreOffice saved, and a bill that Odoo printed: ./sam test office"""

import re
import subprocess
import tempfile
from datetime import date
from pathlib import Path

from odoo.fields import Command
from odoo.tests import BaseCase, tagged

from ...core.files.limits import FileError
from ...core.files.pages import read_text
from ...core.files.sheet import read_sheet
from ..scripted_model import call, say, tool_results
from . import samples
from .common import assert_is_the_contract
from .test_uploads import UploadCase

ORDERS = [
    ["Orders of January"],
    [],
    ["Team", "Customer", "Day", "Zip", "Cut", "Debit", "Credit"],
    [None, "Café Müller", date(2026, 1, 31), (501, "00000"), (0.15, "0%"), (1200.5, '#,##0.00 "€"')],
    [None, "João", date(2026, 1, 2), (90210, "00000"), (0.05, "0%"), None, (80, '#,##0.00 "€"')],
    ["South", "Acme", date(2026, 1, 9), (7, "00000"), (0, "0%"), (10, '#,##0.00 "€"')],
    ["Total", None, None, None, None, (1210.5, '#,##0.00 "€"'), (80, '#,##0.00 "€"')],
]


@tagged("post_install", "-at_install", "-standard", "office")
class TestLibreOffice(BaseCase):
    def saved(self, content, name, format_):
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, name).write_bytes(content)
            command = ["soffice", f"-env:UserInstallation=file://{folder}/profile", "--convert-to", format_]
            subprocess.run([*command, "--outdir", "out", name], cwd=folder, check=True, capture_output=True)
            return next(Path(folder, "out").iterdir()).read_bytes()

    def orders(self, format_):
        def edit(book):
            book.worksheets()[0].merge_range("A4:A5", "North", book.add_format())
            book.worksheets()[0].set_column("A:G", 11)
            book.worksheets()[0].set_landscape()

        return self.saved(samples.xlsx(edit, Orders=ORDERS), "orders.xlsx", format_)

    def test_workbooks(self):
        expected = {
            "team": ["North", "North", "South"],
            "customer": ["Café Müller", "João", "Acme"],
            "day": ["2026-01-31", "2026-01-02", "2026-01-09"],
            "zip": ["00501", "90210", "00007"],
            "cut": [15, 5, 0],
            "debit": [1200.5, None, 10],
            "credit": [None, 80, None],
        }
        windows_csv = "csv:Text - txt - csv (StarCalc):59,34,1"
        for format_ in ("xlsx", windows_csv):
            with self.subTest(format_):
                if format_ == windows_csv:  # it has no merged cells
                    expected["team"][1] = None
                sheet = read_sheet(self.orders(format_), "US")
                self.assertEqual({name: column.values for name, column in sheet.columns.items()}, expected)

    def test_other_workbooks_are_refused_with_the_way_out(self):
        for format_ in ("ods", "xls"):
            with self.assertRaisesRegex(FileError, "Save it as XLSX"):
                read_sheet(self.orders(format_), "US")

    def test_a_document(self):
        content = self.saved(samples.contract(), "contract.docx", "docx")
        assert_is_the_contract(self, read_text(content, "contract.docx", 0, 5000).text)

    def test_a_pdf(self):
        text = read_text(self.orders("pdf"), "orders.pdf", 0, 5000).text
        debit, credit, total = (re.search(f".*{word}.*", text)[0] for word in ("Café Müller", "João", "Total"))
        self.assertRegex(debit, r"Café Müller +31/01/2026 +00501 +15% +1,200.50 €$")
        self.assertEqual(debit.index("1,200.50"), total.index("1,210.50"))
        self.assertEqual(credit.index("80.00"), total.index("80.00"))


@tagged("post_install", "-at_install", "-standard", "office")
class TestPrintedBill(UploadCase):
    def test_an_invoice_that_odoo_printed_becomes_a_bill_with_the_same_lines_and_tax(self):
        groups = ("account.group_account_invoice", "ai_sam_base.group_sam_changes")
        self.user.group_ids = [Command.link(self.env.ref(group).id) for group in groups]
        taxes = self.env["account.tax"].create(
            [
                {"name": f"{use} 21%", "invoice_label": "21%", "amount": 21, "type_tax_use": use}
                for use in ("sale", "purchase")
            ]
        )
        lines = [
            ("Copy paper A4", 48, 8, taxes[0]),
            ("Desk 160 x 80", 2, 1240.5, taxes[0]),
            ("Stamps", 10, 1.2, taxes[:0]),
        ]
        partner = self.env["res.partner"].create({"name": "Zeta Paper"})
        values = [
            Command.create({"name": name, "quantity": quantity, "price_unit": price, "tax_ids": tax.ids})
            for name, quantity, price, tax in lines
        ]
        invoice = self.env["account.move"].create(
            {"move_type": "out_invoice", "partner_id": partner.id, "invoice_line_ids": values}
        )
        invoice.action_post()
        # Debian's wkhtmltopdf draws a web font as outlines, which would make the page a picture.
        style = '<head position="inside"><style>* { font-family: sans-serif !important; }</style></head>'
        layout = self.env.ref("web.minimal_layout")
        layout.create({"name": "Plain font", "type": "qweb", "inherit_id": layout.id, "arch": style})
        reports = self.env["ir.actions.report"].with_context(force_report_rendering=True)
        with self.allow_pdf_render():
            content, _format = reports._render_qweb_pdf("account.account_invoices", invoice.ids)

        def propose(request):
            """From the text that the model was given."""
            text = request["messages"][-1]["content"].replace("\\n", "\n")
            found = re.findall(r"^ *(\S.*?)  +([\d.]+)  +([\d,.]+)  +(21%)? *\$", text, re.MULTILINE)
            read = [
                {"name": name, "quantity": float(count), "price_unit": float(price.replace(",", ""))}
                | {"tax_ids": [f"purchase {tax}"] if tax else []}
                for name, count, price, tax in found
            ]
            bill = {"move_type": "in_invoice", "partner_id": partner.id, "ref": "Printed", "invoice_line_ids": read}
            month, day, year = re.search(r"Invoice Date.*\n *(\d+)/(\d+)/(\d+)", text).groups()
            bill["invoice_date"] = f"{year}-{month}-{day}"
            return call("odoo_change", {"steps": [{"op": "create", "model": "account.move", "values": bill}]})

        self.llm.script(propose, lambda request: say(tool_results(request)[0].get("error", "Press Apply.")))
        done = self.send("Enter this bill", self.upload("invoice.pdf", content))
        self.assertEqual(done["message"], "Press Apply.")
        self.env["ai.proposal"].with_user(self.user).browse(done["parts"][0]["id"]).apply()
        bill = self.env["account.move"].search([("ref", "=", "Printed")])
        entered = [(line.name, line.quantity, line.price_unit) for line in bill.invoice_line_ids]
        self.assertEqual(entered, [line[:3] for line in lines])
        self.assertEqual((bill.state, bill.amount_tax, bill.amount_total), ("draft", 601.65, invoice.amount_total))
