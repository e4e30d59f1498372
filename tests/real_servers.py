"""Real Odoo and nginx processes on loopback, on a database of their own. They need a checkout, not a wheel."""

import os
import re
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import psutil
import psycopg2

from odoo import sql_db
from odoo.tools import config

CHECKOUT = Path(__file__).resolve().parent.parent
LOOPBACK = "127.0.0.1"
WAIT_SECONDS = 90
NGINX_MAIN = """
daemon off;
master_process off;
pid nginx.pid;
error_log stderr;
events { worker_connections 4096; }
http {
    access_log /dev/null;
    client_body_temp_path body; proxy_temp_path proxy; fastcgi_temp_path fastcgi;
    uwsgi_temp_path uwsgi; scgi_temp_path scgi;
    include site.conf;
}
"""


@dataclass
class Node:
    url: str
    gevent_url: str
    pid: int
    log: Path

    def kill_process_talking_to(self, port):
        """As the kernel or Odoo's time limit would: no `finally` runs."""
        self.kill_process_with(lambda link: link.raddr.port == port)

    def kill_process_with(self, is_wanted):
        """The one that has such a connection."""
        own = {self.pid, *(child.pid for child in psutil.Process(self.pid).children())}
        links = [link for link in psutil.net_connections("tcp") if link.status == psutil.CONN_ESTABLISHED]
        [pid] = {link.pid for link in links if link.pid in own and is_wanted(link)}
        psutil.Process(pid).kill()


def wait_for(condition, what):
    deadline = time.monotonic() + WAIT_SECONDS
    while not (result := condition()):
        if time.monotonic() > deadline:
            raise AssertionError(f"Gave up waiting for {what}")
        time.sleep(0.05)
    return result


@contextmanager
def connected(database):
    """A cursor outside Odoo's pool and any transaction."""
    with closing(psycopg2.connect(**sql_db.connection_info_for(database)[1])) as connection:
        connection.autocommit = True
        yield connection.cursor()


def sql(database, query, *parameters):
    with connected(database) as cursor:
        cursor.execute(query, parameters or None)
        return cursor.fetchall() if cursor.description else None


@contextmanager
def copy_of(database):
    # Named as ./sam names its own copies, so that it drops this one too if the run is killed.
    name = f"sam_scratch_{os.getpid()}_{os.urandom(3).hex()}"
    sql_db.close_db(database)  # PostgreSQL copies only a database that nobody is connected to
    sql("postgres", f'CREATE DATABASE {name} TEMPLATE "{database}"')
    try:
        yield name
    finally:
        sql("postgres", f"DROP DATABASE {name} WITH (FORCE)")
        shutil.rmtree(config.filestore(name), ignore_errors=True)


@contextmanager
def odoo_node(database, variables, *options, workers=0):
    port, gevent_port = _free_ports(2)
    command = [
        *(sys.executable, CHECKOUT / "dev" / "bin" / "odoo", f"--database={database}", f"--db-filter=^{database}$"),
        *(f"--addons-path={','.join(config['addons_path'])}", f"--data-dir={config['data_dir']}"),
        *(f"--http-interface={LOOPBACK}", f"--http-port={port}", f"--gevent-port={gevent_port}", "--proxy-mode"),
        *(f"--workers={workers}", "--max-cron-threads=0", "--limit-memory-soft=0", "--limit-memory-hard=0", *options),
    ]
    with _server(command, [port, gevent_port] if workers else [port], env=os.environ | variables) as (pid, log):
        yield Node(f"http://{LOOPBACK}:{port}", f"http://{LOOPBACK}:{gevent_port}", pid, log)


@contextmanager
def nginx(node, more=""):
    """The URL of an nginx that runs the documented configuration, with only its addresses changed."""
    [port] = _free_ports(1)
    site = (CHECKOUT / "docs" / "nginx.conf").read_text()
    changes = {
        r"listen 80;": f"listen {LOOPBACK}:{port}; {more}",
        r"127\.0\.0\.1:8069;": f"{node.url.removeprefix('http://')};",
        r"127\.0\.0\.1:8072;": f"{node.gevent_url.removeprefix('http://')};",
    }
    for pattern, replacement in changes.items():
        site, count = re.subn(pattern, replacement, site)
        assert count == 1, f"docs/nginx.conf must have {pattern} once"
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "site.conf").write_text(site)
        Path(folder, "nginx.conf").write_text(NGINX_MAIN)
        with _server(["nginx", "-p", folder, "-c", f"{folder}/nginx.conf"], [port]):
            yield f"http://{LOOPBACK}:{port}"


@contextmanager
def _server(command, ports, **options):
    with (
        tempfile.NamedTemporaryFile(suffix=".log") as file,
        subprocess.Popen(
            command, stdin=subprocess.DEVNULL, stdout=file, stderr=file, start_new_session=True, **options
        ) as process,
    ):
        try:
            wait_for(lambda: process.poll() is not None or all(map(_is_listening, ports)), f"{command[0]} to listen")
            assert process.poll() is None, Path(file.name).read_text()
            yield process.pid, Path(file.name)
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)


def _free_ports(count):
    probes = [socket.create_server((LOOPBACK, 0)) for _ in range(count)]
    ports = [probe.getsockname()[1] for probe in probes]
    for probe in probes:
        probe.close()
    return ports


def _is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex((LOOPBACK, port)) == 0
