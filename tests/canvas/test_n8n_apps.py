"""App nodes, built from what ``canvas_node_types`` says of them, run on a real n8n against stand-ins."""

import base64
import json
import os
from pathlib import Path

from odoo.tests import tagged

from ..common import SamCase
from .common import BASE, add, connect, update
from .real_n8n import RealN8nMixin
from .stand_ins import standing_in

ORDER = {"from": "bob@example.com", "subject": "Order 7", "total": 120}
SENDER, SUBJECT, TOTAL = (f"={{{{ $json.body.{key} }}}}" for key in ORDER)
DOCUMENT = "1abcDEF" * 6
SHEET = {"authentication": "serviceAccount", "documentId": f"https://docs.google.com/spreadsheets/d/{DOCUMENT}/edit"}


def defined(**values):
    return {"mappingMode": "defineBelow", "value": values}


@tagged("post_install", "-at_install", "-standard", "n8n")
class TestAppsOnN8n(RealN8nMixin, SamCase):
    def build(self, app, selectors, **parameters):
        """With no parameter that the model was not told of."""
        question = {"node_type": BASE + app, **selectors}
        [told] = self.brain().call_tool("canvas_node_types", question, {"canvas_id": self.canvas.id})["nodes"]
        self.assertLessEqual(set(parameters), {parameter["name"] for parameter in told["parameters"]})
        hook = add("webhook", "Webhook", httpMethod="POST", path=self.path, responseMode="lastNode")
        self.edit(hook, add(app, "App", **selectors, **parameters), connect("Webhook", "App"))

    def problems(self):
        return [str(issue.text) for issue in self.canvas._survey().issues() if issue.level == "problem"]

    def sent(self, **secret):
        """Attaches the credential in n8n, runs the workflow, and gives the calls that are more than a look."""
        self.assertEqual(self.problems(), [])
        self.deploy()
        deployment, [kind] = self.canvas.deployment_id, self.canvas._survey().facts["App"].credentials
        client = deployment._client()
        credential = client._api("POST", "credentials", json={"name": self.path, "type": kind, "data": secret})
        remote = {key: deployment._remote()[key] for key in ("name", "nodes", "connections", "settings")}
        remote["nodes"][1]["credentials"] = {kind: {"id": credential["id"], "name": self.path}}
        client.save(remote, deployment.n8n_id)
        self.go_live()
        with standing_in() as calls:
            run = self.call(**ORDER)
        self.assertRecordValues(run, [{"error": False, "status": "success"}])
        return [call for call in calls if call.method != "GET"]

    def sent_to_google(self):
        key = Path(os.environ["SAM_N8N_PROXY_KEY"]).read_text()  # any RSA key can sign
        return self.sent(email="robot@example.com", privateKey=key, inpersonate=False, httpNode=False)

    def test_sheets_appends_named_columns(self):
        columns = defined(From=SENDER, Subjekt=SUBJECT, Total=TOTAL)
        self.build("googleSheets", {"operation": "append"}, **SHEET, sheetName="Inbox", columns=columns)
        self.edit(update("App", columns={"value": {"Subjekt": None, "Subject": SUBJECT}}))
        call = self.sent_to_google()[-1]
        self.assertIn(f"/spreadsheets/{DOCUMENT}/values/Inbox!3:3", call.url)
        self.assertEqual(call.body["values"], [["bob@example.com", "Order 7", 120]])

    def test_sheets_updates_a_row_once_it_knows_which(self):
        columns = defined(From="ann@example.com", Total=TOTAL)
        self.build("googleSheets", {"operation": "appendOrUpdate"}, **SHEET, sheetName="Inbox", columns=columns)
        self.assertRegex("".join(self.problems()), "needs matchingColumns")
        self.edit(update("App", columns={"matchingColumns": ["From"]}))
        self.assertEqual(self.sent_to_google()[-1].body["data"], [{"range": "Inbox!C2", "values": [[120]]}])

    def test_a_sheets_step_that_was_stored_without_its_schema(self):
        self.build("googleSheets", {"operation": "append"}, **SHEET, sheetName="Inbox", columns=defined(Total=TOTAL))
        stored = json.loads(self.canvas.json_definition)
        stored["nodes"][1]["parameters"]["columns"]["schema"] = []
        self.canvas.with_user(self.user).json_definition = json.dumps(stored)
        self.assertEqual(self.sent_to_google()[-1].body["values"], [["", "", 120]])

    def test_gmail(self):
        mail = {"sendTo": SENDER, "subject": SUBJECT, "emailType": "text", "message": "Thanks"}
        self.build("gmail", {"operation": "send"}, authentication="serviceAccount", **mail)
        raw = base64.urlsafe_b64decode(self.sent_to_google()[-1].body["raw"] + "==").decode()
        self.assertRegex(raw, r"(?s)To: bob@example.com.*Subject: Order 7.*Thanks")

    def test_slack(self):
        self.build("slack", {"operation": "post"}, select="channel", channelId="#sales", text=SUBJECT)
        self.edit(update("App", channelId={"mode": "id", "value": "#sales"}))
        self.assertRegex("".join(self.problems()), "channelId.*does not accept")
        self.edit(update("App", channelId="#sales"))
        [call] = self.sent(accessToken="token")
        self.assertEqual((call.url, call.body["channel"]), ("slack.com/api/chat.postMessage", "#sales"))
        self.assertIn("Order 7", call.body["text"])

    def test_airtable(self):
        columns = defined(Email=SENDER, Total=TOTAL) | {"matchingColumns": ["Email"]}
        self.build("airtable", {"operation": "upsert"}, base="appShop", table="tblOrders", columns=columns)
        [call] = self.sent(accessToken="token")
        self.assertEqual(call.body["records"], [{"fields": {"Email": "bob@example.com", "Total": 120}}])
        self.assertEqual(call.body["performUpsert"], {"fieldsToMergeOn": ["Email"]})

    def test_telegram(self):
        self.build("telegram", {"operation": "sendMessage"}, chatId=42, text=SUBJECT)
        [call] = self.sent(accessToken="token")
        self.assertEqual((call.body["chat_id"], call.body["text"][:7]), ("42", "Order 7"))

    def test_hubspot(self):
        selectors = {"resource": "contact", "operation": "upsert"}
        self.build("hubspot", selectors, authentication="appToken", email=SENDER, additionalFields={"firstName": "Bob"})
        [call] = self.sent(appToken="token")
        self.assertIn("/email/bob@example.com", call.url)
        self.assertEqual(call.body["properties"], [{"property": "firstname", "value": "Bob"}])

    def test_odoo(self):
        selectors = {"resource": "custom", "operation": "create"}
        self.build("odoo", selectors, customResource="crm.lead", fieldsToSend=defined(name=SUBJECT, probability=TOTAL))
        call = self.sent(url=f"http://127.0.0.1:{os.environ['SAM_N8N_PROXY_PORT']}", db="shop", apiKey="key")[-1]
        self.assertTrue(call.url.endswith("/json/2/crm.lead/create"), call.url)
        self.assertEqual(call.body["vals_list"], [{"name": "Order 7", "probability": 120}])
