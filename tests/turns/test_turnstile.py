import threading
import time
from concurrent.futures import ThreadPoolExecutor

from odoo.tests import BaseCase, tagged

from ...models.turns.turnstile import Turnstile

PATIENCE = 20


@tagged("post_install", "-at_install", "sam_once")
class TestTurnstile(BaseCase):
    def test_the_lowest_rank_goes_first_and_equals_keep_their_order(self):
        turnstile, passed = Turnstile(9, at_once=1, slow_seconds=PATIENCE), []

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
        turnstile, together = Turnstile(9, at_once=1, slow_seconds=0.01), threading.Barrier(3, timeout=PATIENCE)

        def stay(rank):
            with turnstile.passing(rank):
                return together.wait()

        with ThreadPoolExecutor(3) as pool:
            self.assertCountEqual(pool.map(stay, range(3)), range(3))

    def test_slow_ones_fill_the_places_and_the_oldest_gets_the_next(self):
        turnstile, passed = Turnstile(1, slow_seconds=0.001), []

        def go(rank):
            with turnstile.passing(rank):
                passed.append(rank)

        with ThreadPoolExecutor(3) as pool, turnstile.passing(0):
            for count, rank in enumerate([3, 1, 2], 1):
                pool.submit(go, rank)
                while len(turnstile._waiting) < count:
                    time.sleep(0.001)
            time.sleep(0.02)
            self.assertEqual((passed, turnstile.has_queue()), ([], True))
        self.assertEqual((passed, turnstile.has_queue()), ([1, 2, 3], False))

    def test_one_without_a_rank_takes_no_place(self):
        turnstile = Turnstile(1, slow_seconds=0.001)
        with turnstile.passing(), turnstile.passing(0), turnstile.passing():
            self.assertEqual(len(turnstile._inside), 3)

    def test_a_failure_frees_its_place(self):
        turnstile = Turnstile(9, at_once=1, slow_seconds=PATIENCE)
        with self.assertRaises(ZeroDivisionError), turnstile.passing(0):
            raise ZeroDivisionError
        self.assertEqual((turnstile._inside, turnstile._waiting), ([], []))
