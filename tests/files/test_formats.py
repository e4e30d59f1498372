"""The readers, called in this process. test_attachments and test_uploads go through the worker."""

import base64
import io
import re
from functools import partial

from reportlab.lib.pdfencrypt import StandardEncryption
from reportlab.lib.utils import ImageReader

from odoo.tests import BaseCase, tagged
from odoo.tools import mute_logger

from ...core.files.limits import FileError
from ...core.files.pages import read_text
from . import samples
from .common import assert_is_the_contract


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

    def test_a_word_file_as_word_shows_it(self):
        for is_strict in (False, True):
            assert_is_the_contract(self, text_of(samples.contract(is_strict)).text)

    def test_figures_of_a_word_file_stay_apart(self):
        plain = "<w:r><w:t>5</w:t><w:tab/><w:t>200</w:t><w:noBreakHyphen/><w:t>10</w:t></w:r>"
        raised = '<w:r><w:rPr><w:vertAlign w:val="superscript"/></w:rPr><w:t>2</w:t></w:r>'
        self.assertEqual(text_of(samples.docx(f"<w:p>{plain}{raised}</w:p>")).text, "5→200-10^2")

    def test_text_in_the_encodings_that_programs_write(self):
        for text, encoding, country in (
            ("Name,Price\nJoão Peña,£12", "cp1252", "US"),
            ("Name;Preis\nCafé Müller;12 €", "cp1252", ""),
            ("Jméno;Město\nDvořák;Plzeň", "cp1250", "CZ"),
            ("Имя;Город\nИванов;Москва", "cp1251", "RU"),
            ("名前,住所\n山田太郎,東京都", "cp932", "JP"),
            ("Café", "utf-8", "RU"),
            ("Café", "utf-16", "US"),
            ("Café", "utf-8-sig", "JP"),
            ("Ad;Şehir\nIşık;İzmir", "cp1254", "TR"),
        ):
            self.assertEqual(read_text(text.encode(encoding), "file", 0, 1000, country).text, text)
        xml = '<?xml version="1.0" encoding="ISO-8859-1"?><Name>Crème</Name>'
        self.assertEqual(read_text(xml.encode("latin-1"), "bill.xml", 0, 1000, "PL").text, xml)

    def test_a_pdfs_columns_stay_apart_and_in_place(self):
        rows = [
            ("Item", "Debit", "Credit", "Balance"),
            ("A little fee in April, with illicit little fillings till it fills it all", "8.00", "", "40.00"),
            ("Refund", "", "8.00", "48.00"),
            ("Both", "40.00", "8.00", "1 048.00"),
        ]

        def statement(canvas, turn):
            canvas.setPageRotation(turn)
            if turn:
                canvas.transform(0, 1, -1, 0, 595, 0)
            for number, (item, *amounts) in enumerate(rows):
                for right, amount in reversed(list(zip((400, 450, 510), amounts, strict=True))):
                    canvas.drawRightString(right, 500 - 14 * number, amount)
                canvas.drawString(40, 500 - 14 * number, item)

        for turn in (0, 90):
            _page, *lines = text_of(samples.drawn(partial(statement, turn=turn))).text.splitlines()
            self.assertEqual([re.split("  +", line) for line in lines], [list(filter(None, row)) for row in rows])
            for line, title in zip(lines[1:3], ("Debit", "Credit"), strict=True):
                self.assertAlmostEqual(line.index("8.00"), lines[0].index(title), delta=3)

    def test_a_filled_form_has_its_values(self):
        def form(canvas):
            for label, height in (("Name", 700), ("Urgent", 660), ("Paid", 620)):
                canvas.drawString(40, height, label)
            canvas.acroForm.textfield(name="f1", value="Ann Smith", x=120, y=695, height=18)
            canvas.acroForm.checkbox(name="f2", checked=True, x=120, y=655, size=18)
            canvas.acroForm.checkbox(name="f3", x=120, y=615, size=18)
            canvas.showPage()

        self.assertRegex(text_of(samples.drawn(form)).text, r"Name +\[Ann Smith\]\nUrgent +\[x\]\nPaid +\[ \]")

    def test_a_page_that_is_mostly_picture_is_a_scan(self):
        def letter_and_scan(canvas):
            canvas.drawImage(ImageReader(io.BytesIO(samples.png())), 40, 740, 120, 60)
            canvas.drawString(40, 700, "See the next page.")
            canvas.showPage()
            samples.stamped_scan(canvas)

        self.assertEqual(text_of(samples.drawn(samples.stamped_scan)).kind, "scan")
        mixed = text_of(samples.drawn(letter_and_scan))
        self.assertEqual((mixed.kind, mixed.scans), ("pdf", [2]))

    def test_a_pdf_that_opens_without_a_password(self):
        locked = samples.pdf("Total 12.50", encrypt=StandardEncryption("", "owner", canModify=0, strength=128))
        self.assertEqual(text_of(locked).text, "[Page 1]\nTotal 12.50")

    def test_base64_is_named_and_left_out(self):
        for encode in (base64.b64encode, base64.encodebytes):
            xml = b"<Invoice><Total>99</Total><File>%s</File></Invoice>" % encode(samples.pdf("Bill"))
            self.assertRegex(text_of(xml).text, r"99</Total><File>\(an embedded PDF in base64, left out\)\s*</File>")

    @mute_logger("bs4.dammit")
    def test_what_cannot_be_read_is_named(self):
        for content, cause in (
            (samples.pdf("Secret", encrypt="password"), "has a password"),
            (b"\xd0\xcf\x11\xe0" + bytes(100), "Save it as XLSX or DOCX"),
            (samples.archive("readme.txt", [b"Hello"]), "cannot read this kind"),
            (bytes(range(256)) * 20, "cannot read this kind"),
        ):
            with self.assertRaisesRegex(FileError, cause):
                text_of(content)
