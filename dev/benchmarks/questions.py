"""Today on 200,000 orders, and 1,000 saved questions that come due at once."""

import re
import time
from typing import Any

from ...tests.real_servers import sql, wait_for
from ..process import say
from ..setup.servers import odoo_server
from ._company import grow
from ._measure import browser_of, medians, ordinary_rpc, report, report_ratio, timed

ROUNDS = 15
DUE = 1000
OWNERS = 20
CRON_LIMIT_SECONDS = 120  # Odoo's default limit_time_real
OVERDUE = [["move_type", "=", "out_invoice"], ["state", "=", "posted"], ["invoice_date_due", "=", "today -30d"]]
QUESTIONS: list[tuple[str, dict]] = [
    ("odoo_search", {"model": "sale.order", "order": "date_order desc", "limit": 10}),
    ("odoo_search", {"model": "account.move", "domain": OVERDUE}),
    ("odoo_aggregate", {"model": "crm.lead", "group_by": ["stage_id"], "measures": ["expected_revenue:sum"]}),
    ("odoo_search", {"model": "project.task", "domain": [["is_closed", "=", False]]}),
]
ENDLESS = {
    "tables": {"t": {"model": "res.country"}},
    "sql": "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT count(*) FROM n, t",
}
SENT = "SELECT subject FROM mail_message WHERE subject LIKE '%Due %' ORDER BY id"
SENT_BEFORE_ENDLESS = """
    SELECT count(*) FROM mail_message WHERE subject LIKE 'Due %'
    AND create_date < (SELECT write_date FROM ai_sam_question WHERE name->>'en_US' = 'Due endless')
"""


def main(env: Any, args: list[str]) -> None:
    say("Making the rows")
    grow(env)
    measure(env)


def measure(env: Any) -> None:
    cron = env.ref("ai_sam_base.cron_questions")
    (env["ir.cron"].search([]) - cron).active = False
    cron.nextcall = "2100-01-01"
    env.cr.commit()
    options = ["--max-cron-threads=2", "--log-handler=odoo.addons.base.models.ir_cron:INFO"]
    with odoo_server(env.cr.dbname, workers=2, options=options) as server:
        for login in ("admin", "demo"):
            browser = browser_of(env["res.users"].search([("login", "=", login)]), server.url)
            today, page = medians(ROUNDS, timed(browser.call, "ai.panel", "today"), ordinary_rpc(browser))
            report_ratio(f"Today / search_read of a page, as {login}", today, page, at_most=10)
        _come_due(env, cron)
        started, database = time.monotonic(), env.cr.dbname
        for share in range(1, 11):  # in steps, each of which has its own patience
            wait_for(lambda share=share: _sent(database) >= (DUE + 1) * share // 10, "the messages")
        report(f"{DUE:,} due questions and an endless one", f"{time.monotonic() - started:.0f} s")
        sent = sql(database, SENT)
        report("Messages, and different ones", f"{len(sent)}, {len(set(sent))}")
        [(earlier,)] = sql(database, SENT_BEFORE_ENDLESS)
        report("The endless one, though due first", f"ends as number {earlier + 1}")
        calls = re.findall(r"Send scheduled.*duration ([\d.]+)s", server.log.read_text())
        longest = max(map(float, calls))
        report("The longest call of the cron", f"{longest:.0f} s", "in its limit", longest < CRON_LIMIT_SECONDS)


def _sent(database: str) -> int:
    time.sleep(0.5)
    return DUE + 1 - sql(database, "SELECT count(*) FROM ai_sam_question WHERE next_run < '2021-01-01'")[0][0]


def _come_due(env: Any, cron: Any) -> None:
    admin = env.ref("base.user_admin")
    owners = [admin.copy({"login": f"owner{number}", "notification_type": "inbox"}) for number in range(OWNERS)]
    due = {"schedule": "daily", "next_run": "2020-01-01 08:00:00"}
    values = [due | {"name": "Due endless", "tool": "odoo_analyze", "arguments": ENDLESS, "user_id": owners[0].id}]
    for number in range(DUE):
        tool, arguments = QUESTIONS[number % len(QUESTIONS)]
        owner = owners[number * OWNERS // DUE]
        values.append(due | {"name": f"Due {number}", "tool": tool, "arguments": arguments, "user_id": owner.id})
    env["ai.sam.question"].create(values)
    cron._trigger()
    env.cr.commit()
