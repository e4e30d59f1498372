from odoo.tests import tagged

from ..real_servers import connected, sql, wait_for
from ..server_case import ServerCase

QUESTIONS = 12
SENT = "SELECT subject, count(*) FROM mail_message WHERE subject LIKE 'Due %%' GROUP BY 1"
WAITING = "SELECT pid, client_port FROM pg_stat_activity WHERE datname = %s AND wait_event = 'advisory'"
# Holds a worker after it has written a message, and before it commits.
GATE = """
CREATE FUNCTION gate() RETURNS trigger LANGUAGE plpgsql
    AS $$ BEGIN PERFORM pg_advisory_xact_lock(1); RETURN NULL; END $$;
CREATE CONSTRAINT TRIGGER gate AFTER INSERT ON mail_message INITIALLY DEFERRED
    FOR EACH ROW WHEN (NEW.subject = 'Due 5') EXECUTE FUNCTION gate();
"""


@tagged("post_install", "-at_install", "sam_apps")
class TestCronWorkers(ServerCase):
    def wake(self):
        self.sql("INSERT INTO ir_cron_trigger (cron_id, call_at) SELECT id, '2000-01-01' FROM ir_cron WHERE active")
        sql("postgres", "SELECT pg_notify('cron_trigger', %s)", self.database)

    def test_a_kill_in_mid_run_loses_no_message_and_doubles_none(self):
        self.sql("UPDATE ir_cron SET active = cron_name LIKE 'SAM: Send scheduled%%'")
        self.sql("UPDATE res_users SET notification_type = 'inbox' WHERE login = 'admin'")
        self.sql(GATE)
        node = self.start_node("--max-cron-threads=2", workers=1)
        holder = self.resources.enter_context(connected(self.database))
        holder.execute("SELECT pg_advisory_lock(1)")
        due = {"tool": "odoo_search", "arguments": {"model": "res.country"}, "schedule": "daily"}
        values = [due | {"name": f"Due {number}", "next_run": "2020-01-01 08:00:00"} for number in range(QUESTIONS)]
        self.log_in(node.url).call("ai.sam.question", "create", values)

        [(backend, port)] = wait_for(lambda: self.wake() or self.sql(WAITING, self.database), "a run to be held")
        self.assertEqual(len(self.sql(SENT)), 5)
        node.kill_process_with(lambda link: link.laddr.port == port)
        self.sql("SELECT pg_terminate_backend(%s)", backend)  # which would notice only once it had committed
        holder.execute("SELECT pg_advisory_unlock(1)")

        waiting = "SELECT 1 FROM ai_sam_question WHERE next_run < now() AT TIME ZONE 'UTC'"
        wait_for(lambda: self.wake() or not self.sql(waiting), "the other runs")
        self.assertEqual(dict(self.sql(SENT)), {f"Due {number}": 1 for number in range(QUESTIONS)})
