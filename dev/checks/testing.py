"""``./sam test``: Odoo's runner, on fresh copies of the template databases."""

import subprocess
import time
from contextlib import ExitStack
from pathlib import Path

from .. import home
from ..process import follow, free_port, say, show, spawn
from ..setup import databases, instance, mcp_tools, n8n_packages, n8n_server, programs
from ..setup.instance import BATCH_OPTIONS, Instance
from . import odoo_log

KEPT_LOGS = 12
ALL = f"/{home.ADDON}"
WITHOUT_APPS = f"{ALL},-sam_apps,-sam_once,-sam_more"
NEEDING_MORE_APPS = {"sam_more", "sweep"}
SECOND_HALF = ("changes", "chat")  # folders of tests/


def test(tags: str) -> int:
    instance.forget_model()
    programs.require(programs.CHROMIUM)
    programs.require(programs.NGINX)
    with instance.prepared() as odoo, ExitStack() as servers:
        odoo.exported |= n8n_packages.catalogue() | n8n_packages.checker()
        if "n8n" in tags.split(","):
            odoo.exported |= servers.enter_context(n8n_server.running(odoo))
        if "mcp" in tags.split(","):
            odoo.exported |= mcp_tools.variables()
        if "office" in tags.split(","):
            programs.require(programs.LIBREOFFICE)
            programs.require(programs.WKHTMLTOPDF)
        template = databases.MORE if NEEDING_MORE_APPS & set(tags.split(",")) else databases.APPS
        runs = [(template, tags)] if tags else _whole_suite()
        # They share the cores: each spends much of its time waiting for a browser or a server.
        started = [_start(odoo, template, selection, servers) for template, selection in runs]
        tallies = [(template, _tally(*run)) for (template, _tags), run in zip(runs, started, strict=True)]
    failures = [
        f"{name} (with {template.title}): {cause}"
        for template, tally in tallies
        for name, cause in tally.failures.items()
    ]
    failures += _unreached(tags, {file for _template, tally in tallies for file in tally.files})
    return report(sum(tally.passed for _template, tally in tallies), failures)


def report(passed: int, failures: list[str]) -> int:
    for failure in failures:
        show(f"FAILED {failure}")
    show(f"{passed} passed, {len(failures)} failed")
    return 1 if failures else 0


def _unreached(tags: str, files: set[str]) -> list[str]:
    if not files:
        return [f"no test ran for {tags or ALL}"]
    missed = set() if tags else odoo_log.files_expected(home.CHECKOUT / "tests") - files
    return [f"{file}: none of its tests ran" for file in sorted(missed)]


def _whole_suite() -> list[tuple[databases.Template, str]]:
    files = [path for name in SECOND_HALF for path in (home.CHECKOUT / "tests" / name).rglob("test_*.py")]
    second = [f"{ALL}/{path.relative_to(home.CHECKOUT)}" for path in files]
    first = [ALL, *(f"-{tag}" for tag in second)]
    halves = [(databases.APPS, ",".join([*tags, "-sam_more"])) for tags in (first, second)]
    return [*halves, (databases.BARE, WITHOUT_APPS), (databases.MORE, "sam_more")]


def _start(odoo: Instance, template: databases.Template, tags: str, stack: ExitStack) -> tuple[Path, subprocess.Popen]:
    logs = home.checkout_folder("logs")
    for old in sorted(logs.glob("test-*.log"))[:-KEPT_LOGS]:
        old.unlink(missing_ok=True)
    database = stack.enter_context(databases.scratch(odoo, databases.template(odoo, template)))
    log = logs / f"test-{time.strftime('%Y%m%d-%H%M%S')}-{database.rpartition('_')[2]}.log"
    say(f"Testing with {template.title}. The full log is {log}")
    options = [f"--init={home.ADDON}", "--with-demo", f"--test-tags={tags}", f"--screenshots={logs}", *BATCH_OPTIONS]
    command = odoo.command(database, *options, "--stop-after-init", f"--http-port={free_port()}")
    file = stack.enter_context(log.open("w"))
    return log, stack.enter_context(spawn(command, env=odoo.variables(), stdout=file, stderr=file))


def _tally(log: Path, process: subprocess.Popen) -> odoo_log.Tally:
    tally = odoo_log.Tally()
    for line in follow(log, process):
        if shown := tally.read(line):
            show(shown)
    if process.wait() and not tally.failures:
        tally.failures["Odoo"] = f"exited with status {process.returncode}"
    return tally
