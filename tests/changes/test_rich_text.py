from odoo.tests import BaseCase, tagged

from ...core.changes import rich_text
from ...models.location.records.reader import plain_text

HTML = (
    '<h2>Plan</h2><p>Call <a href="/a">Ann</a> at R&amp;D about <b>blue</b>, <em>tall</em> desks.</p>'
    '<ul><li>One</li><li><p>Two</p></li></ul><p><img src="/p"></p>'
    "<table><tbody><tr><td>Desk</td><td>-4</td></tr></tbody></table>"
)


@tagged("post_install", "-at_install", "sam_once")
class TestRichText(BaseCase):
    def test_an_edit_of_the_text_is_the_same_edit_of_the_html(self):
        shown = plain_text(HTML, len(HTML))
        for old, new, old_html, new_html in (
            ("Ann", "Bob", "Ann", "Bob"),
            ("blue", "dark red", "blue", "dark red"),
            ("desks.", "desks & <lamps>.", "desks.", "desks &amp; &lt;lamps&gt;."),
            ("Call", "Please Call", "Call", "Please Call"),
            (" at R&D", "", " at R&amp;D", ""),
            ("-4", "+4", "-4", "+4"),
            ("- Two", "- Two\n- Three", "</li></ul>", "</li><li>Three</li></ul>"),
            ("- One\n", "", "<li>One</li>", ""),
            ("desks.", "desks.\nSoon.", "desks.</p>", "desks.</p><p>Soon.</p>"),
            ("-4", "-4\nEnd", "</table>", "</table><p>End</p>"),
            ("*", "", "", ""),
        ):
            with self.subTest(new=new):
                self.assertIn(old, shown)
                patched = rich_text.patch(HTML, shown, shown.replace(old, new))
                self.assertEqual(patched, HTML.replace(old_html, new_html))

    def test_plain_text_keeps_every_character(self):
        for text in (r"C:\new_dir\_x <ann@example.com> 2 * 3 &amp; a<b", "See ![x] and #7"):
            self.assertEqual(rich_text.to_text(rich_text.to_html(text), ""), text)
