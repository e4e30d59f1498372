import tempfile
from pathlib import Path

from odoo.tests import BaseCase, tagged

from ...dev.checks import odoo_log

CHAT = "odoo.addons.ai_sam_base.tests.test_chat"


def record(level, logger, message):
    return f"2026-01-05 10:00:00,123 42 {level} db {logger}: {message} "


def start(test):
    return record("INFO", CHAT, f"Starting TestChat.{test} ...")


def tally(*lines):
    result = odoo_log.Tally()
    for line in lines:
        result.read(line)
    return result


@tagged("post_install", "-at_install")
class TestOdooLog(BaseCase):
    def test_quiet_tests_pass(self):
        result = tally(start("test_a"), record("WARNING", "odoo.http", "Session expired"), start("test_b"))
        self.assertEqual((result.passed, result.failures, result.files), (2, {}, {"test_chat"}))

    def test_failed_subtests_count_as_one_test(self):
        result = tally(
            start("test_a"),
            record("ERROR", CHAT, "FAIL: Subtest TestChat.test_a (n=1)"),
            record("ERROR", CHAT, "ERROR: Subtest TestChat.test_a (n=2)"),
            start("test_b"),
            record("ERROR", "odoo.tests.result", "1 failed, 1 error(s) of 2 tests when loading database 'db'"),
        )
        self.assertEqual((result.passed, list(result.failures)), (1, ["test_chat:TestChat.test_a"]))

    def test_a_skip_fails(self):
        result = tally(start("test_a"), record("INFO", CHAT, "skipped TestChat.test_a : Chrome executable not found"))
        self.assertEqual(result.passed, 0)
        self.assertIn("Chrome executable not found", result.failures["test_chat:TestChat.test_a"])

    def test_a_skipped_class_fails(self):
        result = tally(record("INFO", "odoo.tests.suite", f"skipped setUpClass ({CHAT}.TestChat) : no browser"))
        self.assertEqual(len(result.failures), 1)

    def test_a_logged_error_fails_the_running_test(self):
        result = tally(start("test_a"), record("ERROR", "odoo.sql_db", "bad query"), start("test_b"))
        self.assertEqual((result.passed, result.failures), (1, {"test_chat:TestChat.test_a": "bad query"}))

    def test_errors_between_tests_blame_no_test(self):
        result = tally(
            record("CRITICAL", "odoo.modules.module", "Couldn't load module"),
            start("test_a"),
            record("ERROR", "odoo.tests.suite", f"ERROR: setUpClass ({CHAT}.TestOther)"),
        )
        self.assertEqual((result.passed, len(result.failures)), (1, 2))

    def test_a_traceback_is_shown_with_its_record_only(self):
        result = tally(record("INFO", "werkzeug", "GET /odoo"))
        self.assertIsNone(result.read("  more of an INFO record"))
        result.read(record("ERROR", "odoo.http", "Exception"))
        self.assertEqual(result.read("Traceback (most recent call last):"), "Traceback (most recent call last):")

    def test_warnings_are_found_by_level(self):
        warning = record("WARNING", "odoo.fields", "Two fields have the same label")
        self.assertEqual(odoo_log.warnings(f"{record('INFO', 'odoo', 'no WARNING here')}\n{warning}"), [warning])

    def test_only_files_of_opt_in_tests_may_stay_unrun(self):
        standard = "class TestA(BaseCase):\n def test_a(self): pass\n"
        opt_in = '@tagged("-standard", "n8n")\nclass TestB(BaseCase):\n def test_b(self): pass\n'
        files = {"test_a": standard, "test_b": opt_in, "test_both": standard + opt_in, "test_empty": "", "common": ""}
        with tempfile.TemporaryDirectory() as folder:
            for name, text in files.items():
                Path(folder, f"{name}.py").write_text(text)
            self.assertEqual(odoo_log.files_expected(Path(folder)), {"test_a", "test_both", "test_empty"})
