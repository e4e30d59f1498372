import json

from odoo.tests import BaseCase, tagged

from ...core.canvas.errors import N8nError
from ...core.canvas.parameter_edit import unmasked
from ...core.canvas.secrets import CUT, REDACTED, masked

SECRET = "s3cr3tValue99"


def headers(*pairs):
    return {"headerParameters": {"parameters": [{"name": name, "value": value} for name, value in pairs]}}


@tagged("post_install", "-at_install")
class TestSecrets(BaseCase):
    def test_secret_looking_values_are_masked(self):
        for parameters in (
            {"password": SECRET},
            {"options": {"clientSecret": SECRET}},
            {"marked": SECRET},
            {"apiKey": f"={{{{ '{SECRET}' }}}}"},
            headers(("Authorization", SECRET)),
            headers(("X-API-KEY", SECRET)),
            headers(("X-Tenant", SECRET * 2)),
            {"queryParameters": {"parameters": [{"name": "key", "value": SECRET}]}},
            {"assignments": [{"name": "OPENAI_API_KEY", "value": SECRET, "type": "string"}]},
            {"conditions": [{"leftValue": "={{ $json.headers['x-token'] }}", "rightValue": SECRET}]},
            {"url": f"https://example.com/?a=1&access_token={SECRET}&b=2"},
            {"url": f"postgres://app:{SECRET}@db.example.com/x"},
            {"url": f"https://hooks.slack.com/services/T0/B0/{SECRET}"},
            {"jsonHeaders": json.dumps({"x-api-key": SECRET})},
            {"jsCode": f"const apiKey = '{SECRET}';"},
            {"command": f"curl -H 'Authorization: Bearer {SECRET}' example.com"},
            {"command": f"PGPASSWORD={SECRET} psql"},
            {"content": f"The password is {SECRET}"},
            {"text": f"use sk-{SECRET} here"},
            {"text": f"-----BEGIN RSA PRIVATE KEY-----\n{SECRET}\n-----END RSA PRIVATE KEY-----"},
        ):
            shown = masked(parameters, frozenset({"marked"}))
            with self.subTest(parameters):
                self.assertNotIn(SECRET, json.dumps(shown))
                self.assertEqual(unmasked(shown, parameters, shown), parameters)

    def test_ordinary_values_stay(self):
        ordinary = headers(("Content-Type", "application/json"), ("Authorization", "=Bearer {{ $json.token }}")) | {
            "authentication": "accessToken",
            "options": {"maxTokens": 500},
            "sessionKey": "={{ $('Chat').item.json.sessionId }}",
            "documentId": {"mode": "id", "value": "1BxiMVs0XRA5nFMdKvBdBZjgmUUqptlbs74OgvE2upms"},
            "url": "=https://example.com/?token={{ $env.TOKEN }}",
            "text": "Basic questions about the token: ask the bearer of this note.",
            "password": "",
        }
        self.assertEqual(masked(ordinary), ordinary)

    def test_a_secret_stays_with_its_row(self):
        old = headers(("X-Token", "first"), ("Cookie", "second"))
        new = headers(("Accept", "*/*"), ("Cookie", REDACTED), ("X-Token", REDACTED))
        expected = headers(("Accept", "*/*"), ("Cookie", "second"), ("X-Token", "first"))
        self.assertEqual(unmasked(new, old, masked(old)), expected)

    def test_a_mask_is_never_written(self):
        old = headers(("X-Token", SECRET)) | {"jsCode": f"token = '{SECRET}'", "text": "word " * 5000}
        shown = masked(old)
        self.assertTrue(shown["text"].endswith(CUT))
        for patch in (
            headers(("X-Other", REDACTED)),
            {"url": REDACTED},
            {"jsCode": shown["jsCode"] + ";"},
            {"text": "Hello " + shown["text"]},
        ):
            with self.subTest(patch=list(patch)), self.assertRaisesRegex(N8nError, "cannot be written"):
                unmasked(patch, old, shown)
