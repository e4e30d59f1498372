import threading
import time
from concurrent.futures import ThreadPoolExecutor

from odoo.tests import BaseCase, tagged

from ...models.turns.turnstile import Turnstile

PATIENCE = 20


@tagged("post_install", "-at_install", "sam_once")
class TestTurnstile(BaseCase):
    def test_the_lowest_rank_goes_first_and_equals_keep_their_order(self):
        turnstile, passed = Turnstile(at_once=1, slow_seconds=PATIENCE), []

        def go(rank, name):
            with turnstile.passing(rank):
                passed.append(name)

        with ThreadPoolExecutor(4) as pool, turnstile.passing(0):
            for count, arrival in enumerate([(9, "new"), (9, "newer"), (2, "old"), (1, "oldest")], 1):
                pool.submit(go, *arrival)
                while len(turnstile._waiting) < count:
                    time.sleep(0.001)
            self.assertEqual(passed, [])
        self.assertEqual(passed, ["oldest", "old", "new", "newer"])

    def test_slow_ones_hold_nobody_up(self):
        turnstile, together = Turnstile(at_once=1, slow_seconds=0.01), threading.Barrier(3, timeout=PATIENCE)

        def stay(rank):
            with turnstile.passing(rank):
                return together.wait()

        with ThreadPoolExecutor(3) as pool:
            self.assertCountEqual(pool.map(stay, range(3)), range(3))

    def test_a_failure_frees_its_place(self):
        turnstile = Turnstile(at_once=1, slow_seconds=PATIENCE)
        with self.assertRaises(ZeroDivisionError), turnstile.passing(0):
            raise ZeroDivisionError
        self.assertEqual((turnstile._entered, turnstile._waiting), ({}, []))
