import itertools
import random

from odoo.tests import BaseCase, tagged

from ...core.graph.layout import layered


def boxes(names):
    return dict.fromkeys(names, (100, 50))


@tagged("post_install", "-at_install")
class TestLayout(BaseCase):
    def test_a_chain_is_a_straight_line(self):
        self.assertEqual(layered(boxes("cab"), ["ab", "bc"]), {"a": (0, 0), "b": (196, 0), "c": (392, 0)})

    def test_branches_keep_their_order_around_their_source(self):
        y = {name: place[1] for name, place in layered(boxes("abcd"), ["ac", "ab", "bd", "cd"]).items()}
        self.assertLess(y["c"], y["a"])
        self.assertLess(y["a"], y["b"])
        self.assertEqual(y["d"], y["a"])

    def test_a_loop_still_runs_forwards_from_its_start(self):
        places = layered(boxes("cbas"), ["sa", "ab", "bc", "ca", "bb", "az"])
        self.assertEqual(sorted(places, key=places.get), list("sabc"))

    def test_a_chain_longer_than_the_stack(self):
        places = layered(boxes(range(1500)), itertools.pairwise(range(1500)))
        self.assertEqual(places[1499], (1499 * 196, 0))

    def test_nothing_overlaps_in_random_graphs(self):
        dice = random.Random(1)
        for count in range(40):
            sizes = {node: (dice.randint(20, 200), dice.randint(20, 200)) for node in range(count)}
            edges = [(dice.randrange(count), dice.randrange(count)) for _ in range(count * (count % 3))]
            places = layered(sizes, edges, align_tops=bool(count % 2))
            self.assertEqual(set(places), set(sizes))
            for a, b in itertools.combinations(sizes, 2):
                apart = [
                    places[p][axis] + sizes[p][axis] <= places[q][axis] for p, q in ((a, b), (b, a)) for axis in (0, 1)
                ]
                self.assertTrue(any(apart), (count, a, b))
