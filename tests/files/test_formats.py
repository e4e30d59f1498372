"""The readers, called in this process. test_attachments and test_uploads go through the worker."""

import base64
from datetime import date

from odoo.tests import BaseCase, tagged

from ...core.files.limits import FileError
from ...core.files.pages import read_text
from ...core.files.sheet import read_sheet
from . import samples

CLEAN = [["Café Müller", 1234.5, "2026-01-31", "00123"], ["Smith, Jones", -20, "2026-02-01", "4711"]]


def text_of(content, name="file", offset=0, length=10_000):
    return read_text(content, name, offset, length)


@tagged("post_install", "-at_install", "sam_once")
class TestFormats(BaseCase):
    def test_pages_follow_each_other_without_a_gap(self):
        lines = [f"Line {number} of the contract" for number in range(300)]
        pdf = samples.pdf(*("\n".join(lines[start : start + 50]) for start in range(0, 300, 50)))
        for content in (pdf, "\n".join(lines).encode(), samples.xlsx(One=[[line] for line in lines])):
            read, offset, calls = [], 0, 0
            while offset is not None:
                excerpt = text_of(content, offset=offset, length=3000)
                read += [line for line in excerpt.text.splitlines() if line.startswith("Line")]
                offset, calls = excerpt.next_offset, calls + 1
            self.assertEqual(read, lines)
            self.assertGreater(calls, 2)

    def test_a_word_file_keeps_its_tables_and_loses_deleted_text(self):
        def paragraph(text):
            return f"<w:p><w:r><w:t>{text}</w:t></w:r><w:del><w:r><w:delText>old</w:delText></w:r></w:del></w:p>"

        row = f"<w:tr><w:tc>{paragraph('Desk')}</w:tc><w:tc>{paragraph('120')}</w:tc></w:tr>"
        self.assertEqual(text_of(samples.docx(f"{paragraph('Offer')}<w:tbl>{row}</w:tbl>")).text, "Offer\nDesk | 120")

    def test_base64_is_named_and_left_out(self):
        for encode in (base64.b64encode, base64.encodebytes):
            xml = b"<Invoice><Total>99</Total><File>%s</File></Invoice>" % encode(samples.pdf("Bill"))
            self.assertRegex(text_of(xml).text, r"99</Total><File>\(an embedded PDF in base64, left out\)\s*</File>")

    def test_what_cannot_be_read_is_named(self):
        for content, cause in (
            (samples.pdf("Secret", encrypt="password"), "has a password"),
            (b"\xd0\xcf\x11\xe0" + bytes(100), "Save it as XLSX or DOCX"),
            (samples.archive("readme.txt", [b"Hello"]), "cannot read this kind"),
            ("Café".encode("cp1252"), "Save it as CSV UTF-8"),
            (bytes(range(256)) * 20, "cannot read this kind"),
        ):
            with self.assertRaisesRegex(FileError, cause):
                text_of(content)

    def test_a_sheet_as_people_save_it(self):
        plain = 'Name,Amount Due,Date,Code\nCafé Müller,1234.50,2026-01-31,00123\n"Smith, Jones",-20,2026-02-01,4711\n'
        german = "Name;Amount Due;Date;Code\r\nCafé Müller;1.234,50 €;31.01.2026;00123\r\n"
        german += "Smith, Jones;-20 €;01.02.2026;4711\r\n"
        american = "Name\tAmount Due\tDate\tCode\nCafé Müller\t$1,234.50\t1/31/2026\t00123\n"
        american += "Smith, Jones\t($20.00)\t2/1/2026\t4711\n"
        dated = [[name, amount, date.fromisoformat(day), code] for name, amount, day, code in CLEAN]
        for content in (
            plain.encode("utf-8-sig"),
            f"Open items\n\n{plain}Total,1214.50,,\n\nPrinted on Monday\n".encode(),
            f"sep=;\r\n{german}".encode(),
            american.encode("utf-16"),
            samples.xlsx(Empty=[], Items=[["Open items"], [], ["Name", "Amount Due", "Date", "Code"], *dated]),
        ):
            sheet = read_sheet(content)
            self.assertEqual((list(sheet.columns), sheet.rows), (["name", "amount_due", "date", "code"], CLEAN))

    def test_doubt_is_told_and_not_guessed(self):
        sheet = read_sheet(b"Day;Weight;Price;Count\n01/02/2026;1.234;$5;7\n03/04/2026;2.500;5 EUR;some\n")
        self.assertEqual(sheet.rows[0], ["01/02/2026", "1.234", "$5", "7"])
        for doubt in ("2026-02-01 or 2026-01-02", "1.234 or 1234", "mixes units", "'some'"):
            self.assertIn(doubt, " ".join(sheet.notes))
        with self.assertRaisesRegex(FileError, "Row 3 has 3 cells"):
            read_sheet(b"Name,City\nAnn,Ghent\nSmith, Jones,Paris\nBob,Rome\n")
        with self.assertRaisesRegex(FileError, "Name one of: Old, New"):
            read_sheet(samples.xlsx(Old=[["Name"], ["Ann"]], New=[["Name"], ["Bob"]]))

    def test_a_list_without_a_header(self):
        names = b"Acme\nSmith, Jones\nGlobex\n"
        self.assertIn("Row 1 was taken for the header", read_sheet(names).notes[0])
        self.assertEqual(read_sheet(names, header_row=0).rows, [["Acme"], ["Smith, Jones"], ["Globex"]])
