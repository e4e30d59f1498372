from odoo.tests import BaseCase, tagged

from ...dev.evaluation._scoring import is_right, states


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

    def test_extra_rows_and_second_figures_are_wrong(self):
        def table(*names):
            rows = [[{"text": name}] for name in names]
            return [{"type": "table", "columns": [{"label": "Name"}], "rows": rows, "totals": []}]

        for message, parts, expected, verdict in (
            ("These:", table("Ann", "Bob"), ["Ann", "Bob"], True),
            ("These:", table("Ann", "Bob", "Cy"), ["Ann", "Bob"], False),
            ("- Ann\n- Bob", [], "Ann", False),
            ("$1,200.00 on 15 orders above $100.", [], 1200, True),
            ("$1,200.00, or perhaps $1,300.00.", [], 1200, False),
            ("3 of the 21 orders.", [], 3, True),
            ("There are 3. I count 4.", [], 3, False),
            ("Count, where Total > 3: **4**", [], 3, False),
            ("Summe: **1.234,50 €**", [], 1234.5, True),
            ("Due: **01/30/2027**", [], "2027-01-30", True),
            ("Le 30 janvier 2027.", [], "2027-01-30", True),
            ("Due: **01/31/2027**", [], "2027-01-30", False),
            ("Count > 0, where Paid: no: **Yes**", [], True, True),
            ("Payments, where Amount > 5: none.", [], False, True),
            ("Count: **0**", [], True, False),
            ("Here.", [{"type": "source", "label": "Orders: 3 rows"}], 3, False),
        ):
            self.assertEqual(is_right("Which are above 100?", message, parts, expected), verdict, message)
