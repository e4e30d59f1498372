import sys
from unittest.mock import patch

from odoo.tests import BaseCase, tagged

from ...models.turns import preemption


class Interrupted:
    """As if the timer went off while this was printed."""

    def __repr__(self):
        preemption._interrupt(0, sys._getframe())
        return "it"


@tagged("post_install", "-at_install", "sam_once")
class TestPreemption(BaseCase):
    def test_no_pause_while_a_container_is_printed(self):
        with patch.object(preemption, "checkpoint") as checkpoint:
            self.assertEqual(repr((Interrupted(),)), "(it,)")
            checkpoint.assert_not_called()
            self.assertEqual(repr(Interrupted()), "it")
            checkpoint.assert_called_once()
