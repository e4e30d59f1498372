from odoo.tests import BaseCase, tagged

from ...core.chat.draft import Draft


@tagged("post_install", "-at_install", "sam_once")
class TestDraft(BaseCase):
    def renderings(self, *pieces, pace=1):
        draft = Draft()
        return [draft.add(piece, number * pace) for number, piece in enumerate(pieces)]

    def test_plain_words_need_no_new_rendering_and_markup_does(self):
        self.assertEqual(
            self.renderings("Sales", "person is", " **Bo**"),
            ["<p>Sales</p>", None, "<p>Salesperson is <strong>Bo</strong></p>"],
        )

    def test_words_that_would_land_in_the_wrong_place_are_rendered(self):
        for start, more, expected in (("- one", " two", "one two</li>"), ("1", ". one", "<ol>"), ("A ", "b", "A b")):
            self.assertIn(expected, self.renderings(start, more)[1])

    def test_a_fast_stream_is_rendered_a_few_times_a_second(self):
        self.assertEqual(sum(map(bool, self.renderings(*["*a* "] * 100, pace=0.01))), 6)
