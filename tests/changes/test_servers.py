from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager

import psutil
import psycopg2

from odoo import sql_db
from odoo.tests import tagged

from ..real_servers import sql, wait_for
from ..scripted_model import call, say
from ..server_case import ServerCase
from .common import step


@tagged("post_install", "-at_install", "sam_once")
class TestChangeServers(ServerCase):
    """Two HTTP workers. A lock on the last contact holds an apply halfway, for as long as a test needs."""

    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.node = cls.start_node(workers=2)
        cls.browser = cls.log_in(cls.node.url)
        _model, group = cls.browser.call("ir.model.data", "check_object_reference", "ai_sam_base", "group_sam_changes")
        cls.browser.call("res.users", "write", [2], {"group_ids": [[4, group]]})

    def setUp(self):
        super().setUp()
        self.sql("DELETE FROM res_partner WHERE name = 'Zeta New'")
        self.contacts = self.browser.call("res.partner", "create", [{"name": "Zeta"}, {"name": "Zeta"}])
        steps = [step("create", "res.partner", {"name": "Zeta New"})]
        steps += [step("update", "res.partner", {"city": "Lille"}, ids=[id_]) for id_ in self.contacts]
        self.llm.script(call("odoo_change", {"steps": steps}), say("Ready."))
        self.proposal = self.browser.send(**self.question())["parts"][0]["id"]

    def apply(self):
        return self.browser.call("ai.proposal", "apply", [self.proposal])["state"]

    def outcome(self):
        [(made,)] = self.sql("SELECT count(*) FROM res_partner WHERE name = 'Zeta New'")
        [(moved,)] = self.sql("SELECT count(*) FROM res_partner WHERE city = 'Lille' AND id = ANY(%s)", self.contacts)
        [(state,)] = self.sql("SELECT state FROM ai_proposal WHERE id = %s", self.proposal)
        return made, moved, state

    @contextmanager
    def held_halfway(self):
        with closing(psycopg2.connect(**sql_db.connection_info_for(self.database)[1])) as connection:
            connection.cursor().execute("SELECT 1 FROM res_partner WHERE id = %s FOR UPDATE", self.contacts[-1:])
            yield

    def waiting(self):
        return count_waiting(self.database)

    def test_two_workers_that_apply_at_once_make_one_change(self):
        with ThreadPoolExecutor(2) as pool:
            with self.held_halfway():
                attempts = [pool.submit(self.apply)]
                wait_for(self.waiting, "the first worker to reach the lock")
                attempts.append(pool.submit(self.apply))
                wait_for(lambda: self.waiting() == 2, "both workers to be inside apply")
            self.assertEqual([attempt.result() for attempt in attempts], ["applied", "applied"])
        self.assertEqual(self.outcome(), (1, 2, "applied"))

    def test_a_kill_halfway_leaves_nothing_and_another_try_applies_all(self):
        with ThreadPoolExecutor(1) as pool, self.held_halfway():
            attempt = pool.submit(self.apply)
            wait_for(self.waiting, "the worker to reach the lock")
            for worker in psutil.Process(self.node.pid).children():
                worker.kill()
            self.assertIsInstance(attempt.exception(), ConnectionError)
        self.assertEqual(self.outcome(), (0, 0, "proposed"))
        self.assertEqual([self.apply(), self.apply()], ["applied", "applied"])
        self.assertEqual(self.outcome(), (1, 2, "applied"))


@tagged("post_install", "-at_install", "sam_once")
class TestChangeTransactions(ServerCase):
    """A server with a cron, and a button that runs each test's own code."""

    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        sql(cls.database, "UPDATE ir_cron SET active = cron_name LIKE 'SAM: Finish%%'")
        cls.browser = browser = cls.log_in(cls.start_node("--max-cron-threads=1").url)
        _model, group = browser.call("ir.model.data", "check_object_reference", "ai_sam_base", "group_sam_changes")
        browser.call("res.users", "write", [2], {"group_ids": [[4, group]]})
        [model] = browser.call("ir.model", "search", [["model", "=", "res.partner"]])
        cls.action = browser.call("ir.actions.server", "create", {"name": "Run", "model_id": model, "state": "code"})
        _model, form = browser.call("ir.model.data", "check_object_reference", "base", "view_partner_form")
        arch = f'<sheet position="before"><button name="{cls.action}" type="action" string="Transmit"/></sheet>'
        browser.call("ir.ui.view", "create", {"model": "res.partner", "inherit_id": form, "arch": arch})

    def proposal(self, code, count=1):
        self.browser.call("ir.actions.server", "write", [self.action], {"code": code})
        self.contacts = self.browser.call("res.partner", "create", [{"name": f"Zeta {n:02}"} for n in range(count)])
        steps = [step("button", "res.partner", name="Transmit", ids=self.contacts)]
        self.llm.script(call("odoo_change", {"steps": steps}), say("Ready."))
        return self.browser.send(**self.question())["parts"][0]["id"]

    def references(self):
        return [ref for (ref,) in self.sql("SELECT ref FROM res_partner WHERE id = ANY(%s) ORDER BY id", self.contacts)]

    def click(self, proposal):
        return self.browser.call("ai.proposal", "click", [proposal], "apply")

    def test_a_buttons_commit_stands_and_is_not_repeated(self):
        send = "record.write({'ref': (record.ref or '') + 'sent'})\nenv.cr.commit()\n"
        proposal = self.proposal(send + "record.write({'ref': 'lost'})\nraise UserError('Rejected')")
        card = self.click(proposal)
        self.assertEqual((card["state"], card["error"]), ("applied", "Rejected"))
        self.assertIn("saved part", card["items"][0]["result"]["error"])
        self.click(proposal)
        self.assertEqual(self.references(), ["sent"])

        card = self.click(self.proposal(send, count=2))
        self.assertEqual((card["state"], card["items"][1]["result"]["error"]), ("applied", None))
        self.assertEqual(self.references(), ["sent", "sent"])

    def test_a_long_proposal_that_meets_another_users_edit_ends_in_the_cron(self):
        proposal = self.proposal("record.write({'ref': (record.ref or '') + 'sent'})", count=25)
        with ThreadPoolExecutor(1) as pool:
            with closing(psycopg2.connect(**sql_db.connection_info_for(self.database)[1])) as other:
                other.cursor().execute("UPDATE res_partner SET city = 'Metz' WHERE id = %s", self.contacts[-1:])
                attempt = pool.submit(self.click, proposal)
                wait_for(lambda: count_waiting(self.database), "the worker to reach the lock")
                # As a tab sees it that is reloaded now.
                card = self.browser.call("ai.proposal", "get_card", [proposal])
                other.commit()
            self.assertEqual((card["state"], card["is_busy"]), ("proposed", True))
            self.assertEqual(attempt.result()["state"], "running")
        wait_for(lambda: self.click(proposal)["state"] == "applied", "the cron to finish")
        self.assertFalse(self.click(proposal)["is_busy"])
        self.assertEqual(self.references(), ["sent"] * 25)


def count_waiting(database):
    return len(
        sql(database, "SELECT pid FROM pg_stat_activity WHERE datname = %s AND wait_event_type = 'Lock'", database)
    )
