from odoo.tests import HttpCase, tagged

from odoo.addons.web.tests import test_js


@tagged("post_install", "-at_install", "sam_once")
class TestPanelUnits(HttpCase):
    def test_hoot(self):
        suite = test_js.HOOTCommon._generate_hash(self, "@ai_sam_base")
        self.browser_js(
            f"/web/tests?headless&loglevel=2&preset=desktop&timeout=30000&id={suite}",
            "",
            login="admin",
            timeout=300,
            success_signal="[HOOT] Test suite succeeded",
            error_checker=test_js.unit_test_error_checker,
        )
