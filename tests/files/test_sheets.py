"""A sheet as a table, read in this process."""

from datetime import date

from odoo.tests import BaseCase, tagged

from ...core.files.limits import MAX_SHEET_ROWS, FileError
from ...core.files.pages import read_text
from ...core.files.sheet import read_sheet
from . import samples

CLEAN = [["Café Müller", 1234.5, "2026-01-31", "00123"], ["Smith, Jones", -20, "2026-02-01", "4711"]]


def read(content, **choices):
    return read_sheet(content.encode() if isinstance(content, str) else content, "US", **choices)


def values(sheet):
    return {name: column.values for name, column in sheet.columns.items()}


def told(sheet):
    return " ".join(map(str, sheet.cautions))


@tagged("post_install", "-at_install", "sam_once")
class TestSheets(BaseCase):
    def test_a_sheet_as_people_save_it(self):
        plain = 'Name,Amount Due,Date,Code\nCafé Müller,1234.50,2026-01-31,00123\n"Smith, Jones",-20,2026-02-01,4711\n'
        german = "Name;Amount Due;Date;Code\r\nCafé Müller;1.234,50 €;31.01.2026;00123\r\n"
        german += "Smith, Jones;-20 €;01.02.2026;4711\r\n"
        american = "Name\tAmount Due\tDate\tCode\nCafé Müller\t$1,234.50\t1/31/2026\t00123\n"
        american += "Smith, Jones\t($20.00)\t2/1/2026\t4711\n"
        dated = [[name, amount, date.fromisoformat(day), code] for name, amount, day, code in CLEAN]
        items = [["Open items"], [], ["Name", "Amount Due", "Date", "Code"], *dated]
        names = ["name", "amount_due", "date", "code"]
        for content in (
            plain.encode("utf-8-sig"),
            f"Open items\n\n{plain}Total,1214.50,,\n",
            f"sep=;\r\n{german}",
            german.encode("cp1252"),
            american.encode("utf-16"),
            samples.xlsx(Empty=[], Notes=[["Read me"], ["first"]], Items=items),
        ):
            self.assertEqual(values(read(content)), dict(zip(names, map(list, zip(*CLEAN, strict=True)), strict=True)))

    def test_a_row_that_only_looks_like_a_total_or_a_note_is_kept(self):
        for content, names in (
            ("No,Name,Phone\n1,Ann,555-0101\n2,Bob,555-0102\n3,Cy,\n", ["Ann", "Bob", "Cy"]),
            ("Name,City\nAnn,Ghent\nBob,Rome\n\nCy\nDi\n", ["Ann", "Bob", "Cy", "Di"]),
            ("No,Name,Phone\n1,Ann,555-0101\n2,Bob,555-0102\n3,Total Energies,\n", ["Ann", "Bob", "Total Energies"]),
            ("Name,City,Due\nShell,Rome,10\nEsso,Ghent,7\nTotal,Paris,\n", ["Shell", "Esso", "Total"]),
            ("Name,Due\nShell,10\nTotal,25\nEsso,7\n", ["Shell", "Total", "Esso"]),
        ):
            self.assertEqual(values(read(content))["name"], names)
        self.assertIn("may be totals or notes: rows 4 (Cy | 30)", told(read("Name,Due\nAnn,10\nBob,20\nCy,30\n")))

    def test_a_total_is_left_out_by_its_label_or_its_formula(self):
        content = "Name,City,Due\nAnn,Ghent,10\nBob,Ghent,20\nTotal Ghent,,30\nCy,Rome,5\nSubtotal,,5\n,,35\n"
        sheet = read(content)
        self.assertEqual(values(sheet)["due"], [10, 20, 5])
        self.assertIn("rows 4 (Total Ghent | 30), 6 (Subtotal | 5), 7 (35)", told(sheet))
        for rows in ("Ann,10.33,5%\nBob,20.33,7%\nTotal,30.67,6%", "Total,30,\nAnn,10,5%\nBob,20,7%"):
            self.assertEqual(values(read(f"Name,Due,Rate\n{rows}"))["name"], ["Ann", "Bob"])
        rows = [["Name", "Due", "So Far"], ["Ann", 1, 1], ["Bob", 2, "=SUM(B$2:B3)"], ["Kaikki", "=SUM(B2:B3)", 3]]
        self.assertEqual(values(read(samples.xlsx(One=rows)))["name"], ["Ann", "Bob"])

    def test_the_tax_of_a_bill_is_none_of_its_lines(self):
        lines = "Item,Units,Due\nDesk,1,5\nLamp,2,14\n"
        for footer in ("Subtotal,,19\nVAT,,3.99\nTotal incl. VAT,,22.99", ",,19\n,,3.99\n,,22.99"):
            bill = read(lines + footer)
            self.assertEqual(values(bill)["due"], [5, 14])
            self.assertRegex(told(bill), r"^Left out .* 5 \((VAT \| )?3.99\)")
        self.assertIn("may be totals or notes: rows 4 (VAT | 3.99)", told(read(f"{lines}VAT,,3.99\nTotal,,22.99")))
        self.assertEqual(values(read(f"{lines}Subtotal,,19\nPen,,3\nSubtotal,,3\nTotal,,22"))["due"], [5, 14, 3])

    def test_the_groups_of_an_odoo_export_are_not_added_to_their_records(self):
        rows = "Ann (3),,35\n    Acme (2),,30\nS1,Acme,10\nS2,Acme,20\n    Bolt (1),,5\nS3,Bolt,5\n"
        self.assertEqual(values(read(f"Number,Customer,Total\n{rows}"))["number"], ["S1", "S2", "S3"])
        self.assertEqual(read("Name,Due\nChairs (4),5\nDesk,7\nLamps (2),9\n").size, 3)

    def test_a_record_with_a_remark_is_not_the_header(self):
        rows = [["Name", "City"], ["Ann", "Rome"], ["Bob", "Ghent", "late"], ["Cy", "Rome", 5], ["Di", "Oslo"]]
        self.assertEqual(values(read(samples.xlsx(One=rows)))["name"], ["Ann", "Bob", "Cy", "Di"])

    def test_a_statement_below_its_details(self):
        lines = "Date,Text,Amount\n2026-01-05,Rent,-900.00\n2026-01-09,Balance bike,108.43\n2026-01-20,Fee,-2\n"
        for details in ("Account,BE71\nHolder,Ann\nOpening balance,2000\n", "Account,Holder,Currency\n12,Ann,EUR\n\n"):
            for closing in ("Closing balance,,1206.43", "2026-01-31,Closing balance,1206.43", "\nLoppusaldo,,1206.43"):
                sheet = read(details + lines + closing)
                self.assertEqual(values(sheet)["amount"], [-900, 108.43, -2])
                self.assertRegex(told(sheet), r"^Left out .* 1 \(Account .*1206.43\)\.$")

    def test_cells_are_read_as_the_sheet_shows_them(self):
        rows = [
            ["Price", "Zip", "Rate", "Time", "Found", "Note"],
            [(100, "$#,##0"), (501, "00000"), (0.15, "0%"), (26.5 / 24, "[h]:mm"), 7, "One\r\ntwo"],
            [(50, "#,##0.00\\ [$€-407]"), (90210, "00000"), (0.075, "0.0%"), (0.25, "[h]:mm"), None, "_x000D_"],
        ]
        content = samples.xlsx(lambda book: book.worksheets()[0].write_formula("E3", "=NA()", None, "#N/A"), One=rows)
        shown = ["$100 | 00501 | 15% | 26:30 | 7 | One two", "50.00 € | 90210 | 7.5% | 6:00 | #N/A | _x000D_"]
        self.assertEqual(read_text(content, "a.xlsx", 0, 1000).text.splitlines()[2:], shown)
        sheet = read(content)
        expected = {"price__dollar_sign": [100, None], "price__euro_sign": [None, 50], "zip": ["00501", "90210"]}
        expected |= {"rate": [15, 7.5], "time": [26.5, 6], "found": ["7", "#N/A"], "found__figures": [7, None]}
        self.assertEqual({name: values(sheet)[name] for name in expected}, expected)
        self.assertEqual([name for name, column in sheet.columns.items() if column.doubt], ["price", "found"])

    def test_a_formula_that_no_spreadsheet_has_calculated_is_not_zero(self):
        sheet = read(samples.xlsx(One=[["Units", "Price", "Due"], [2, 3, "=A2*B2"], [0, 3, "=A3*B3"]]))
        self.assertEqual(values(sheet), {"units": [2, 0], "price": [3, 3], "due": ["#NOT CALCULATED"] * 2})

    def test_the_unit_of_a_number_format(self):
        for number, code, shown in (
            (-5, '0.00 "DR";0.00 "CR"', "5.00 CR"),
            (-5, "0.00 €;[Red]-0.00 €", "-5.00 €"),
            (5, "0.00 zł", "5.00 zł"),
            (5, "0.00 ₽", "5.00 ₽"),
            (5, "R$ 0.00", "R$5.00"),
            (5, 'General" kg"', "5 kg"),
            (5000, '$#,##0,"K"', "$5000"),
            (5000, "0.00E+00", "5000"),
        ):
            content = samples.xlsx(One=[[(number, code)]])
            self.assertEqual(read_text(content, "a.xlsx", 0, 100).text, f"[Sheet One]\n{shown}")

    def test_a_merged_cell_holds_for_all_its_rows_and_is_not_added_twice(self):
        def merge(book):
            book.worksheets()[0].merge_range("A2:A3", "S1", book.add_format())
            book.worksheets()[0].merge_range("C2:C3", 30, book.add_format())

        sheet = read(
            samples.xlsx(merge, One=[["Order", "Item", "Freight"], ["", "Desk"], ["", "Lamp"], ["S2", "Pen", 5]])
        )
        self.assertEqual((values(sheet)["order"], values(sheet)["freight__once"]), (["S1", "S1", "S2"], [30, None, 5]))
        self.assertIn("span several rows", str(sheet.columns["freight"].doubt))

    def test_amounts_with_a_unit(self):
        self.assertEqual(values(read("Betrag\n12,5\n13,5\n")), {"betrag": [12.5, 13.5]})
        [_name, column] = read("Name;Kwota\nAnn;1 200,50 zł\nBob;2 000,00 zł\n").columns.values()
        self.assertEqual((column.values, column.unit), ([1200.5, 2000], "zł"))
        self.assertEqual(values(read("Ref,Due\nINV 1001,5\nINV 1002,6\n"))["ref"], ["INV 1001", "INV 1002"])

    def test_doubt_is_told_and_not_guessed(self):
        sheet = read("Day;Weight;Price;Count;Cut\n01/02/2026;1.234;$5;7;5%\n03/04/2026;2.500;5 EUR;some;0,1\n")
        doubts = " ".join(str(column.doubt) for column in sheet.columns.values())
        for doubt in ("2026-02-01 or 2026-01-02", "1.234 or 1234", "Price mixes units", "“some”", "Cut mixes units"):
            self.assertIn(doubt, doubts)
        with self.assertRaisesRegex(FileError, r"Row 3 \(Smith \| Jones \| Paris\) has 3 cells"):
            read("Name,City\nAnn,Ghent\nSmith, Jones,Paris\nBob,Rome\n")
        two = samples.xlsx(Old=[["Name"], ["Ann"]], New=[["Name"], ["Bob"]])
        with self.assertRaisesRegex(FileError, "each table: Old, New"):
            read(two)
        self.assertEqual(values(read(two, sheet="new")), {"name": ["Bob"]})

    def test_a_list_without_a_header(self):
        names = "Acme\nSmith, Jones\nGlobex\n"
        self.assertIn("Row 1 (Acme) was taken for the header", told(read(names)))
        self.assertEqual(values(read(names, header_row=0)), {"column_1": ["Acme", "Smith, Jones", "Globex"]})
        self.assertEqual(values(read("Ann,5\nBob,6\n"))["column_2"], [5, 6])
        self.assertEqual(values(read("Name,2025\nAnn,5\n")), {"name": ["Ann"], "_2025": [5]})

    def test_the_limit_counts_records(self):
        content = "Export\n\nName,Due\n" + "Ann,1\n" * MAX_SHEET_ROWS
        self.assertEqual(read(content).size, MAX_SHEET_ROWS)
        with self.assertRaisesRegex(FileError, "more than 50000 rows"):
            read(content + "Bob,1\n")
