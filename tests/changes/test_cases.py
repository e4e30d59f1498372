import re
from datetime import timedelta

from odoo import fields
from odoo.exceptions import UserError
from odoo.tests import tagged

from ..shared_cases import case_url, evaluate, load_cases, user_env
from .common import AppsCase


def resolved(env, case, value, key=None):
    if isinstance(value, dict):
        return {name: resolved(env, case, item, name) for name, item in value.items()}
    if isinstance(value, list):
        return [resolved(env, case, item) for item in value]
    if key in ("id", "ids"):
        return evaluate(env, {**case, key: value}, key)
    if days := re.fullmatch(r"\{today\+(\d+)\}", str(value)):
        return str(fields.Date.context_today(env.user) + timedelta(days=int(days[1])))
    return value


@tagged("post_install", "-at_install", "sam_apps")
class TestChangeCases(AppsCase):
    def test_each_case_holds_once_applied_and_not_before_or_after(self):
        cases = load_cases("changes")
        self.assertEqual(len(cases), 14)
        for case in cases:
            with self.subTest(case["id"]), self.env.cr.savepoint() as savepoint:
                self.check(case)
                savepoint.rollback()

    def check(self, case):
        env = user_env(self.env, case["login"])
        steps = resolved(env, case, case["steps"])
        proposal = self.propose(*steps, user=env.user, context={"url": case_url(env, case)})
        self.assertFalse(evaluate(env, case, "check"))
        proposal.apply()
        self.assertEqual(proposal.state, "applied")
        self.assertTrue(evaluate(env, case, "check"))
        if steps[0]["op"] == "button":
            with self.assertRaisesRegex(UserError, "cannot be undone"):
                proposal.undo()
            return
        card = proposal.undo()
        self.assertEqual([remark for item in card["items"] for remark in item["result"]["kept"]], [])
        self.assertFalse(evaluate(env, case, "check"))
