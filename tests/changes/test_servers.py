from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager

import psutil
import psycopg2

from odoo import sql_db
from odoo.tests import tagged

from ..real_servers import wait_for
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
        query = "SELECT pid FROM pg_stat_activity WHERE datname = %s AND wait_event_type = 'Lock'"
        return len(self.sql(query, self.database))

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
