"""Cached template databases, their throw-away copies, and each checkout's demo database."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from .. import home
from ..process import SetupError, say
from .instance import Instance

SCRATCH_PREFIX = "sam_scratch_"
# A change in these folders needs no module update.
NOT_LOADED = ("dev", "docs", "static", "tests")
LOADED_SUFFIXES = (".py", ".xml", ".csv", ".po")
# Odoo's scheduled jobs and paid services call odoo.com. No client speaks this scheme, so they fail without a request.
OFFLINE_SCRIPT = """
(env["ir.cron"].search([]) - env.ref("base.autovacuum_job")).active = False
for service in ("enrich", "iap", "iap.partner_autocomplete", "reveal", "sms", "snailmail"):
    env["ir.config_parameter"].set_param(f"{service}.endpoint", "offline://demo")
env["ir.config_parameter"].set_param("html_editor.olg_api_endpoint", "offline://demo")
if "iap_enrich_auto_done" in env["res.company"]:
    env["res.company"].search([]).iap_enrich_auto_done = True
"""


@dataclass(frozen=True)
class Template:
    title: str
    modules: str
    demo_data: bool = True
    base: "Template | None" = None  # the one that these modules are added to


APPS = Template("the business apps", "crm,sale_management,stock,purchase,project,account,hr,contacts,base_automation")
MORE = Template("five more apps", "mrp,hr_expense,hr_holidays,hr_timesheet,fleet", base=APPS)
BARE = Template("no business app", "base_setup,web")


def template(odoo: Instance, wanted: Template) -> str:
    """The name of a database that has these modules and not yet the addon."""
    name = f"sam_template_{home.digest(str(odoo.source), wanted.modules, wanted.demo_data, OFFLINE_SCRIPT)}"
    with home.lock(name):
        if not _exists(odoo, name):
            say(f"Creating a database with {wanted.title} (once; a few minutes at most)")
            with scratch(odoo, template(odoo, wanted.base) if wanted.base else None) as draft:
                odoo.load(draft, f"--init={wanted.modules}", "--with-demo" if wanted.demo_data else "--without-demo=1")
                odoo.execute(draft, OFFLINE_SCRIPT)
                _rename(odoo, draft, name)
    return name


@contextmanager
def scratch(odoo: Instance, original: str | None = None) -> Iterator[str]:
    """The name of a copy of ``original``, or an unused name. The database is dropped on leaving."""
    _drop_abandoned(odoo)
    name = f"{SCRATCH_PREFIX}{os.getpid()}_{os.urandom(3).hex()}"
    try:
        if original:
            _copy(odoo, original, name)
        yield name
    finally:
        _drop(odoo, name)


def demo(odoo: Instance) -> str:
    """The name of this checkout's demo database, with the addon as it is now."""
    name = f"sam_demo_{home.checkout_id()}_{home.digest(str(odoo.source))[:4]}"
    catalogue = odoo.exported.get("SAM_N8N_PACKAGES")
    state = home.digest(fingerprint(home.CHECKOUT), catalogue)
    with home.lock(name):
        if not _exists(odoo, name):
            with scratch(odoo, template(odoo, APPS)) as draft:
                _rename(odoo, draft, name)
        comment = f"SELECT shobj_description(oid, 'pg_database') FROM pg_database WHERE datname = '{name}'"
        if odoo.cluster.sql(comment) != [state]:
            _install_addon(odoo, name, catalogue)
            odoo.cluster.sql(f"COMMENT ON DATABASE {name} IS '{state}'")
    return name


def fingerprint(checkout: Path) -> str:
    """Changes when a file does that Odoo loads into the database."""
    tops = [top for top in checkout.iterdir() if top.name not in NOT_LOADED and not top.name.startswith(".")]
    files = sorted(path for top in tops for path in (top, *top.rglob("*")) if path.suffix in LOADED_SUFFIXES)
    return home.digest([(str(path.relative_to(checkout)), path.read_bytes()) for path in files if path.is_file()])


def _install_addon(odoo: Instance, name: str, catalogue: str | None) -> None:
    say("Bringing SAM up to date in the demo database")
    odoo.load(name, f"--init={home.ADDON}", f"--update={home.ADDON}", "--with-demo")
    if catalogue:
        say("Loading n8n's node catalogue")
        odoo.execute(name, f'env["n8n.simple.node"]._load_folder({catalogue!r})')


def _exists(odoo: Instance, name: str) -> bool:
    return bool(odoo.cluster.sql(f"SELECT 1 FROM pg_database WHERE datname = '{name}'"))


def _filestore(name: str) -> Path:
    return home.folder("data", "filestore") / name


def _copy(odoo: Instance, original: str, name: str) -> None:
    try:
        odoo.cluster.sql(f"CREATE DATABASE {name} TEMPLATE {original}")
    except SetupError as error:
        if "being accessed by other users" not in str(error):
            raise
        _dump_and_restore(odoo, original, name)
    # Odoo never rewrites a stored file, so copies can share them.
    shutil.copytree(_filestore(original), _filestore(name), copy_function=os.link, ignore=lambda *_: ["checklist"])


def _dump_and_restore(odoo: Instance, original: str, name: str) -> None:
    say("The demo database is in use, so copying it takes longer")
    with tempfile.NamedTemporaryFile(dir=home.root()) as dump:
        odoo.cluster.client("pg_dump", "--format=custom", "--compress=0", f"--file={dump.name}", original)
        odoo.cluster.sql(f"CREATE DATABASE {name} TEMPLATE template0 LC_COLLATE 'C'")
        odoo.cluster.client("pg_restore", "--single-transaction", f"--dbname={name}", dump.name)
    odoo.cluster.sql("ANALYZE", name)


def _rename(odoo: Instance, draft: str, name: str) -> None:
    """Publish a finished database. Its files go first, so that a database that exists is always whole."""
    shutil.rmtree(_filestore(name), ignore_errors=True)
    _filestore(draft).rename(_filestore(name))
    odoo.cluster.sql(f"ALTER DATABASE {draft} RENAME TO {name}")


def _drop(odoo: Instance, name: str) -> None:
    odoo.cluster.sql(f"DROP DATABASE IF EXISTS {name} WITH (FORCE)")
    shutil.rmtree(_filestore(name), ignore_errors=True)


def _drop_abandoned(odoo: Instance) -> None:
    """Drop the copies of commands that were killed before they could."""
    for name in odoo.cluster.sql(
        f"SELECT datname FROM pg_database WHERE datname ~ '^{SCRATCH_PREFIX}[0-9]+_[0-9a-f]+$'"
    ):
        try:
            os.kill(int(name.removeprefix(SCRATCH_PREFIX).partition("_")[0]), 0)
        except (ProcessLookupError, PermissionError):
            _drop(odoo, name)
