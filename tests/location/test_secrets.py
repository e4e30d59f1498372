from odoo.tests import BaseCase, tagged

from ...core.secrets import is_secret_field, strip_tokens


@tagged("post_install", "-at_install", "sam_once")
class TestSecretNames(BaseCase):
    def test_a_parameter_is_judged_by_its_words(self):
        for name in ("country_code", "author", "zipCode", "barcode", "keyword", "design", "passengers", "hashtag"):
            url = f"https://shop.example/find?{name}=BE&page=2"
            self.assertEqual(strip_tokens(url), url)
        secret = "code auth_code verificationCode key apiKey accesskey sig X-Amz-Signature client_secret auth pass hash"
        for name in secret.split():
            url = f"https://shop.example/in?author=Bob&{name}=%s&country_code=BE"
            self.assertEqual(strip_tokens(url % "a1;b=2"), url % "[hidden]")

    def test_a_secretary_is_no_secret(self):
        names = ("secretary_name", "x_secretaire", "client_secret", "secretaccesskey", "smtp_pass", "passport_id")
        hidden = [name for name in names if is_secret_field(name, "char")]
        self.assertEqual(hidden, ["client_secret", "secretaccesskey", "smtp_pass"])
