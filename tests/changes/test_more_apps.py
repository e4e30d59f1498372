from datetime import date, timedelta

from odoo.tests import tagged

from .common import AppsCase, rows_of, step


@tagged("post_install", "-at_install", "sam_more")
class TestMoreApps(AppsCase):
    def leave(self, **dates):
        employee = self.env["hr.employee"].create({"name": "Zeta"})
        values = {"employee_id": employee.id, "holiday_status_id": "Sick Time Off", **dates}
        proposal = self.applied(step("create", "hr.leave", values), context={"url": "/odoo/time-off-approval"})
        return self.created(proposal), rows_of(self.item(proposal))

    def test_a_leave_with_only_a_start_is_one_day(self):
        monday = date.today() - timedelta(days=date.today().weekday() + 14)
        leave, rows = self.leave(request_date_from=str(monday))
        self.assertEqual((leave.request_date_to, leave.number_of_days), (monday, 1))
        self.assertEqual(rows["request_date_from"], rows["request_date_to"])

    def test_a_leave_takes_its_end(self):
        monday = date.today() + timedelta(days=28 - date.today().weekday())
        leave, _rows = self.leave(request_date_from=str(monday), request_date_to=str(monday + timedelta(days=2)))
        self.assertEqual((leave.request_date_from, leave.number_of_days), (monday, 3))

    def test_hours_are_typed_and_shown_as_on_the_form(self):
        task = self.env.ref("project.project_1_task_1")
        proposal = self.applied(step("update", task, {"timesheet_ids": [{"name": "Zeta", "unit_amount": "1:30"}]}))
        self.assertEqual(task.timesheet_ids.filtered(lambda line: line.name == "Zeta").unit_amount, 1.5)
        self.assertEqual(rows_of(self.item(proposal)["lines"][0])["unit_amount"], (None, "01:30 hours"))

    def test_each_listed_button_exists(self):
        listed = self.env["ai.button"].search([])
        for button in listed:
            self.assertTrue(hasattr(self.env[button.model], button.name) or self.env.ref(button.name))
            self.assertTrue(not button.list_action or self.env.ref(button.list_action).binding_model_id)
