import json
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path


class OfficialClient:
    """Drives relay.py, since the official client's libraries do not belong in Odoo's environment."""

    def __init__(self, process, errors, target):
        self._process = process
        self._errors = errors
        self.hello = self._exchange(target)

    def tools(self):
        return self._exchange(None)["tools"]

    def call(self, name, arguments):
        return self._exchange([name, arguments])

    def come_back(self, query):
        """From the address that the client gave as ``authorize``, with the query of the redirect."""
        return self._exchange(query)

    def let_an_hour_pass(self):
        self._exchange("expire")

    def _exchange(self, message):
        print(json.dumps(message), file=self._process.stdin, flush=True)
        if not (line := self._process.stdout.readline()):
            self._errors.seek(0)
            raise AssertionError(f"The MCP client ended: {self._errors.read()[-3000:]}")
        return json.loads(line)


@contextmanager
def official_client(python, target):
    """``target`` has the ``command``, ``env`` and ``cwd`` of a local server, or a ``url``.

    With that go ``headers``, or for OAuth a ``client_id`` and a ``redirect_uri``.
    """
    command = [python, "-I", Path(__file__).with_name("relay.py")]
    with (
        tempfile.TemporaryFile("w+") as errors,
        subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=errors, text=True) as process,
    ):
        yield OfficialClient(process, errors, target)
