from odoo.tests import BaseCase, tagged

from ...dev.evaluation._scoring import states


@tagged("post_install", "-at_install")
class TestScoring(BaseCase):
    def test_right_answers(self):
        for answer, expected in (
            ("You are owed **$46,250.00**.", 46250.0),
            ("-652.27 USD", 652.27),
            ("Only one is overdue.", 1),
            ("It is ACME Corporation.", "Acme Corporation"),
            ("| Draft | 2 |\n| Ready | 4 |", ["Draft: 2", "Ready: 4"]),
            ("November 2026: $3,275.00", ["2026-11: 3275.00"]),
        ):
            self.assertTrue(states(answer, expected), answer)

    def test_wrong_answers(self):
        for answer, expected in (
            ("Order S00021 is the latest.", 21),
            ("There are 121.", 21),
            ("Draft: 4, Ready: 2", ["Draft: 2", "Ready: 4"]),
            ("Brandon Freeman", ["Brandon Freeman", "Colleen Diaz"]),
        ):
            self.assertFalse(states(answer, expected), answer)
