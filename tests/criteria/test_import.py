import base64
import io

import openpyxl
from lxml import html

from odoo.exceptions import UserError
from odoo.tests import new_test_user, tagged

from ..common import SamCase
from ..files import samples
from .test_project import ProjectMixin

SSO = ("SSO", "Works with SAML, and OIDC", "high", "technical")
BARE = ("Price", "", "medium", "feature")


def workbook(*sheets):
    content, book = io.BytesIO(), openpyxl.Workbook()
    for number, rows in enumerate(sheets):
        sheet = book.create_sheet() if number else book.active
        for row in rows:
            sheet.append(row)
    book.save(content)
    return content.getvalue()


@tagged("post_install", "-at_install", "sam_once")
class TestCriteriaImport(ProjectMixin, SamCase):
    def dialog(self, project, content, name="criteria.csv"):
        action = project.action_import_criteria()
        file = base64.b64encode(content.encode() if isinstance(content, str) else content)
        return (
            project.env[action["res_model"]].with_context(action["context"]).create({"file": file, "file_name": name})
        )

    def load(self, project, content, name="criteria.csv"):
        return self.dialog(project, content, name).action_import()["params"]["message"]

    def contents(self, project):
        return [tuple(criterion._content().values()) for criterion in project.criterion_ids]

    def test_rows_land_in_this_project_whatever_ids_they_bear(self):
        first, second = self.project.create([{"name": "A"}, {"name": "B"}])
        self.load(first, "ID,Name\n1,SSO\n2,Price\n")
        self.load(second, "ID,Name\n1,Colour\n2,Size\n")
        before = self.rows()
        fields = ["id", "evaluation_id", "uuid", "name"]
        exported = self.project.criterion_ids.sudo().export_data(fields)["datas"]
        export = "\n".join(",".join(row) for row in [fields, *exported])
        self.assertEqual(self.dialog(second, export).ignored, "id, evaluation_id, uuid")
        self.load(second, export)
        self.assertEqual(first.criterion_ids.mapped("name"), ["SSO", "Price"])
        self.assertEqual(second.criterion_ids.mapped("name"), ["Colour", "Size", "Fleet Tracking", "Legacy Support"])
        self.assertEqual(self.rows(), before)

    def test_what_is_there_is_skipped_and_said(self):
        self.legacy.active = False
        content = "Name\nPrice < 10k\nPrice > 10k\nlegacy support\nPRICE<10k\n"
        self.assertEqual(
            self.load(self.project, content),
            "Criteria added: 2. Skipped 2 already there: legacy support (archived), PRICE<10k.",
        )
        self.assertRegex(self.load(self.project, content), "^Criteria added: 0. Skipped 4")
        self.assertEqual(self.project.criterion_ids.mapped("name"), ["Fleet Tracking", "Price < 10k", "Price > 10k"])
        self.assertFalse(self.project.warnings)

    def test_files_as_people_save_them(self):
        rows = [["Name", "Description", "Importance", "Type"], [" SSO ", SSO[1], " HIGH ", "Technical"], ["Price"]]
        text = "\r\n".join(";".join(row) for row in rows)
        quoted = f'SSO,"{SSO[1]}",High,Technical\nPrice,,,\n'
        for case, content, name in [
            ("a short row, semicolons and a BOM", text.encode("utf-8-sig"), "a.csv"),
            ("a title and a rule", f"Criteria\n\n{text}\n---", "a.csv"),
            ("a sep= line", f"sep=;\n{text}", "A.CSV"),
            ("Excel's Unicode text", text.replace(";", "\t").encode("utf-16"), "a.txt"),
            ("a title in two parts", f"Criterion / Requirement,Description,Priority,Type\n{quoted}", "a.csv"),
            ("other headers", f"Criterion,Details,Priority,Category\n{quoted}", "a.csv"),
            (
                "a project's export",
                "Name,Criteria/Name,Criteria/Description,Criteria/Importance,Criteria/Type\nVans,"
                + quoted.replace("\nPrice", "\n,Price"),
                "a.csv",
            ),
            ("a workbook", workbook([["Our needs"], [], *rows]), "a.xlsx"),
            ("a second sheet", workbook([["Read me"]], rows), "a.xlsx"),
        ]:
            with self.subTest(case):
                project = self.project.create({"name": case})
                self.load(project, content, name)
                self.assertEqual(self.contents(project), [SSO, BARE])

    def test_several_sheets_are_all_read_or_the_user_chooses(self):
        alike = samples.xlsx(A=[["Name"], ["SSO"]], B=[["Name"], ["Price"]], C=[["name"], ["Support"]])
        self.assertEqual(self.load(self.project, alike), "Criteria added: 3.")
        vendors = [["Name", "Description", "Type"], ["Acme", "Cheap", "Business"]]
        dialog = self.dialog(self.project, samples.xlsx(Needs=[["Name"], ["Audit"]], Vendors=vendors))
        with self.assertRaisesRegex(UserError, "Tick the sheets"):
            dialog.action_import()
        self.assertEqual(dialog.sheet_ids.mapped("name"), ["Needs", "Vendors"])
        stranger = new_test_user(self.env, "stranger", groups="ai_sam_base.group_sam_user")
        self.assertFalse(dialog.with_user(stranger).search([]) or dialog.sheet_ids.with_user(stranger).search([]))
        dialog.sheet_ids[0].is_chosen = True
        dialog.action_import()
        self.assertEqual(self.project.criterion_ids.mapped("name")[-2:], ["Support", "Audit"])

    def test_a_workbook_as_it_is_shown(self):
        def edit(book):
            sheet = book.get_worksheet_by_name("Needs")
            sheet.merge_range("A2:A3", "Technical", book.add_format())
            sheet.write_formula("D2", "=1/0", None, "#DIV/0!")
            sheet.write_formula("D4", "=SUM(D2:D3)", None, "#DIV/0!")
            chart = book.add_chart({"type": "bar"})
            chart.add_series({"values": "=Needs!$D$2:$D$3"})
            book.add_chartsheet().set_chart(chart)

        header = ["Category", "Criterion / Requirement", "Description", "Score"]
        rows = [header, [None, "SSO", "<b>SAML"], [None, "API", (0.999, "0.0%"), 3], [None, "All"]]
        project = self.project.create({"name": "New"})
        dialog = self.dialog(project, samples.xlsx(edit, Needs=rows))
        expected = "Name Description Importance Type SSO <b>SAML Medium Technical API 99.9% Medium Technical"
        self.assertEqual(" ".join(html.fromstring(dialog.preview).itertext()).split(), expected.split())
        self.assertEqual((dialog.ignored, dialog.left_out), ("Score", "4 (All | #DIV/0!)"))
        dialog.with_totals = True
        dialog.action_import()
        stored = [("SSO", "technical"), ("API", "technical"), ("All", "feature")]
        self.assertEqual([(one.name, one.type) for one in project.criterion_ids], stored)

    def test_a_bad_file_imports_nothing_and_its_cause_is_named(self):
        before = self.rows()
        for cause, content in {
            "Row 3 .SSO.* has 3 cells": "Name,Description\nA,b\nSSO,Works with SAML, and OIDC\n",
            r"urgent\) has 'urgent' under Priority": "name,Priority\nA,high\nB,urgent\n",
            r"Lost text\) has no name": "Name,Description\n,Lost text\n",
            "no criteria under its header": "Name,Description\n",
            "no header row": "SSO,high\nPrice,low\n",
            "is empty": "",
            "cannot be read": workbook([["Name"], ["A"]])[:900],
            "too long": "Name\n" + "x" * 201,
            "too large": "Name\n" + "x\n" * 600_000,
            "at most 50 active criteria, and this would make 62": "Name\n" + "\n".join(map(str, range(60))),
        }.items():
            with self.subTest(cause), self.assertRaisesRegex(UserError, cause):
                self.load(self.project, content, "a.xlsx" if isinstance(content, bytes) else "a.csv")
        self.assertEqual(self.rows(), before)
