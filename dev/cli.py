"""Set up, run, test and measure SAM. State lives in SAM_HOME; docs/development.md has the details."""

import argparse
import signal
from collections.abc import Callable
from functools import partial
from types import FrameType

from . import demo, suites
from .checks import install_checks, lint, testing
from .process import SetupError, say

STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
# These take free arguments, which may start with a dash.
OPEN_COMMANDS = {
    "test": ("[tags]", "run the tests; `test install` checks the ways to install"),
    "bench": ("[suite] [arguments]", "measure timings and prompt sizes"),
    "eval": ("[suite] [arguments]", "measure answer accuracy against the configured model"),
}


def main(arguments: list[str]) -> int:
    command = parse(arguments)
    for number in STOP_SIGNALS:
        signal.signal(number, _interrupt)
    try:
        return command()
    except (SetupError, OSError) as error:
        say(str(error))
        return 1
    except KeyboardInterrupt:
        say("Stopped")
        return 130


def parse(arguments: list[str]) -> Callable[[], int]:
    name, rest = arguments[:1], arguments[1:]
    is_open = bool(name) and name[0] in OPEN_COMMANDS and rest not in (["-h"], ["--help"])
    options = _parser().parse_args(name if is_open else arguments or ["--help"])
    commands: dict[str, Callable[[], int]] = {
        "run": lambda: demo.run(options.port),
        "shell": demo.shell,
        "lint": lint.lint,
        "test": install_checks.check if rest == ["install"] else partial(testing.test, ",".join(rest)),
        "bench": partial(suites.bench, rest),
        "eval": partial(suites.evaluate, rest),
    }
    return commands[options.command]


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="./sam", description=__doc__)
    commands = parser.add_subparsers(dest="command", required=True)
    run = commands.add_parser("run", help="set up what is missing, then serve the demo database")
    run.add_argument("--port", type=int, help=f"default: {demo.USUAL_PORT}, or any free port if that is taken")
    commands.add_parser("shell", help="Odoo's shell on the demo database; reads a script from standard input")
    commands.add_parser("lint", help="run ruff, pylint-odoo and mypy")
    for name, (usage, purpose) in OPEN_COMMANDS.items():
        commands.add_parser(name, prog=f"./sam {name}", usage=f"%(prog)s {usage}", help=purpose, description=purpose)
    return parser


def _interrupt(_number: int, _frame: FrameType | None) -> None:
    # A second signal must not cut the clean-up short.
    for number in STOP_SIGNALS:
        signal.signal(number, lambda *_: None)
    raise KeyboardInterrupt
