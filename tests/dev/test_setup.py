import os
import socket
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from unittest.mock import patch

from odoo.tests import BaseCase, tagged

from ...dev import cli, demo, home, process, suites
from ...dev.process import SetupError
from ...dev.setup import databases, instance, local_model, odoo_source, programs


class HomeCase(BaseCase):
    """Runs in an empty SAM_HOME, without progress messages."""

    def setUp(self):
        super().setUp()
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        self.startPatcher(patch.dict(os.environ, SAM_HOME=folder.name))
        self.patch(home, "say", lambda text: None)
        self.patch(local_model, "say", lambda text: None)

    def put(self, name, text):
        (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / name).write_text(text)


@tagged("post_install", "-at_install")
class TestSetUp(HomeCase):
    def test_concurrent_commands_build_once(self):
        builds = []
        with ThreadPoolExecutor(8) as pool:
            folders = set(pool.map(lambda _: home.built("part", "", builds.append), range(8)))
        self.assertEqual(builds, list(folders))

    def test_an_interrupted_build_starts_again_from_nothing(self):
        def interrupted(path):
            (path / "half").touch()
            raise KeyboardInterrupt

        with self.assertRaises(KeyboardInterrupt):
            home.built("part", "", interrupted)
        folder = home.built("part", "", lambda path: (path / "whole").touch())
        self.assertEqual([path.name for path in folder.glob("[!.]*")], ["whole"])

    def test_leaving_ends_grandchildren_too(self):
        # A shell's background job ignores SIGINT. It holds the pipe open for as long as it lives.
        reader, writer = os.pipe()
        with process.spawn(["sh", "-c", "sleep 600 & echo up; wait"], stdout=subprocess.PIPE, stderr=writer) as child:
            os.close(writer)
            child.stdout.readline()
        with open(reader) as pipe:
            self.assertEqual(pipe.read(), "")

    def test_a_log_ends_with_its_writer_not_with_its_children(self):
        log = self.folder / "log"
        script = "printf 'one\\ntw'; sleep 600 & sleep 0.3; echo o"
        with log.open("w") as file, process.spawn(["sh", "-c", script], stdout=file) as child:
            self.assertEqual(list(process.follow(log, child)), ["one", "two"])

    def test_a_failed_command_shows_its_output(self):
        with self.assertRaisesRegex(SetupError, "^no space left"):
            process.run([sys.executable, "-c", "raise SystemExit('no space left')"])

    def test_a_missing_program_says_how_to_get_it(self):
        os.environ["PATH"] = str(self.folder)
        with self.assertRaisesRegex(SetupError, "Thing is missing.*apt-get install thing.*micromamba"):
            programs.require(programs.Program("Thing", ("thing",), debian="thing", conda="thing"))

    def test_the_newest_installed_version_is_put_on_path(self):
        for version in ("9", "17", "15"):
            self.put(f"{version}/thing", "")
            (self.folder / version / "thing").chmod(0o755)
        found = programs.require(programs.Program("Thing", ("thing",), (f"{self.folder}/*",)))
        self.assertEqual(found, self.folder / "17" / "thing")
        self.assertIn(str(found.parent), os.get_exec_path())

    def test_the_mirror_is_debians_own(self):
        others = "http://vendor.example/apt/ bookworm $(ORIGIN)\nhttp://m.example/security/ bookworm-security Debian\n"
        for mirror, rest in (("http://m.example/debian/", "stable $(ORIGIN)"), ("file:/mirror/", "bookworm Debian")):
            self.assertEqual(odoo_source.pick_mirror(f"{others}{mirror} {rest}", "bookworm"), mirror)
        with self.assertRaisesRegex(SetupError, "no Debian mirror"):
            odoo_source.pick_mirror("", "bookworm")

    def test_odoo_src_must_be_odoo_19(self):
        os.environ["ODOO_SRC"] = str(self.folder)
        with self.assertRaisesRegex(SetupError, "odoo/release.py"):
            odoo_source.find()
        self.put("odoo/release.py", "version_info = (18, 0, 0, FINAL, 0, '')")
        with self.assertRaisesRegex(SetupError, "another version"):
            odoo_source.find()
        self.put("odoo/release.py", Path(sys.modules["odoo.release"].__file__).read_text())
        self.assertEqual(odoo_source.find(), self.folder.resolve())

    def test_only_loaded_files_call_for_an_update(self):
        for name, matters in {
            "views/a.xml": True,
            "__manifest__.py": True,
            "static/a.xml": False,
            "a.md": False,
        }.items():
            before = databases.fingerprint(self.folder)
            self.put(name, "changed")
            self.assertEqual(databases.fingerprint(self.folder) != before, matters, name)

    def test_the_users_model_is_forgotten(self):
        names = {"OPENAI_API_KEY", "OPENAI_BASE_URL", "SAM_MODEL", "SAM_MODEL_STATUS", "BLUEPRINT_MODEL"}
        os.environ.update(dict.fromkeys(names, "x"))
        instance.forget_model()
        self.assertEqual({*names, "SAM_HOME"} & set(os.environ), {"SAM_HOME"})

    def test_a_taken_port_is_refused_before_any_set_up(self):
        with socket.create_server(("127.0.0.1", 0)) as taken, self.assertRaisesRegex(SetupError, "Cannot listen"):
            demo.run(taken.getsockname()[1])
        self.assertEqual(list(self.folder.iterdir()), [])

    def test_tags_may_start_with_a_dash(self):
        self.assertEqual(cli.parse(["test", "-sam_once", ":TestA"]).args, ("-sam_once,:TestA",))

    def test_suites_are_chosen_by_name(self):
        known = ["_shared", "load", "speed"]
        self.assertEqual(suites.select(known, []), (["load", "speed"], []))
        self.assertEqual(suites.select(known, ["speed", "--rows", "5"]), (["speed"], ["--rows", "5"]))
        with self.assertRaisesRegex(SetupError, "Choose from: load, speed"):
            suites.select(known, ["_shared"])


class ModelLibrary:
    """Stands for Ollama: the models that it holds, and those that it could download."""

    def __init__(self, held=(), offered=()):
        self.held, self.offered, self.fetched = held, offered, []

    def has(self, model):
        return model in self.held

    def pull(self, model, progress):
        if model not in self.offered:
            raise SetupError("file does not exist")
        self.fetched.append(model)

    def convert_smollm3(self, repository, model, progress):
        self.fetched.append(repository)


@tagged("post_install", "-at_install")
class TestLocalModel(HomeCase):
    def choose(self, library, chosen=None):
        return local_model.choose(library, chosen, local_model.Status(self.folder / "model.json"))

    def test_the_default_is_preferred(self):
        self.assertEqual(self.choose(ModelLibrary(offered=[local_model.DEFAULT])), local_model.DEFAULT)
        self.assertEqual(local_model.caveat(local_model.DEFAULT), "")

    def test_the_fallback_is_fetched_when_the_default_cannot_be(self):
        library = ModelLibrary(held=["smollm2-1.7b-instruct"])
        self.assertEqual(local_model.caveat(self.choose(library)), "")
        self.assertEqual(library.fetched, [local_model.FALLBACK])

    def test_a_model_that_is_here_needs_no_download(self):
        library = ModelLibrary(held=["smollm3-3b"], offered=[local_model.DEFAULT])
        self.assertEqual((self.choose(library), library.fetched), (local_model.FALLBACK, []))

    def test_a_chosen_model_is_never_replaced(self):
        with self.assertRaisesRegex(SetupError, "does not exist"):
            self.choose(ModelLibrary(held=[local_model.DEFAULT]), "no-such-model")
