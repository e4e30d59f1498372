from datetime import timedelta

from freezegun import freeze_time

from odoo.tests import BaseCase, tagged

from ...core.turns.turn import Turn
from ...models.turns.ai_turn import LEASE_SECONDS


@tagged("post_install", "-at_install", "sam_once")
class TestPulse(BaseCase):
    def seconds_until_due(self, is_crowded):
        with freeze_time() as clock:
            turn = Turn(1, None, None, lambda: is_crowded)
            while not turn.is_due:
                clock.tick(timedelta(seconds=0.5))
            return turn.seconds

    def test_a_pulse_gives_way_to_a_queue_well_within_the_lease(self):
        self.assertAlmostEqual(self.seconds_until_due(is_crowded=False), 4.5, delta=0.5)
        self.assertAlmostEqual(self.seconds_until_due(is_crowded=True), 10.5, delta=0.5)
        self.assertLess(self.seconds_until_due(is_crowded=True), LEASE_SECONDS / 2)
