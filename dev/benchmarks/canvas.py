"""A large canvas: server timings, prompt size, and loading and dragging in Chromium."""

import argparse
import json
import statistics
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from ...core.text import estimate_tokens
from ...tests.canvas.common import many_steps, update
from ..process import run, show
from ..setup import programs
from ..setup.servers import odoo_server
from ..setup.venvs import tool_venv

ROUNDS = 7
PLAYWRIGHT = "playwright==1.66.1"


def main(env: Any, args: list[str]) -> None:
    parser = argparse.ArgumentParser(prog="./sam bench canvas", description=__doc__)
    parser.add_argument("--nodes", type=int, default=300)
    count = parser.parse_args(args).nodes
    env = env(user=env.ref("base.user_admin"), su=False)
    canvas = env["canvas"].create({"name": "Benchmark"})
    canvas.editor_apply(many_steps(count), canvas.revision)
    show(f"A canvas of {count} nodes")
    for name, figure in (_on_the_server(canvas) | _in_the_browser(canvas)).items():
        show(f"  {name:<46}{figure:>8.{2 if figure < 10 else 0}f}")


def _milliseconds(env: Any, work: Callable[[int], object]) -> float:
    times = []
    for number in range(ROUNDS):
        env.invalidate_all()
        started = time.perf_counter()
        work(number)
        env.flush_all()
        times.append(time.perf_counter() - started)
    return statistics.median(times) * 1000


def _on_the_server(canvas: Any) -> dict[str, float]:
    env, here = canvas.env, {"canvas_id": canvas.id}
    introspector, brain = env["ai.location.introspector"], env["ai.brain"]
    timed: dict[str, Callable[[int], object]] = {
        "describe it to the editor": lambda _n: canvas.editor_state(),
        "apply an edit": lambda n: canvas.editor_apply(
            [update("Step 1", url=f"https://example.com/{n}")], canvas.revision
        ),
        "search the catalogue": lambda _n: brain.call_tool("canvas_node_types", {"search": "send email"}, here),
        "build the prompt": lambda _n: introspector.introspect(here),
    }
    return {f"{name}, median ms": _milliseconds(env, work) for name, work in timed.items()} | {
        "prompt section, estimated tokens": estimate_tokens(introspector.introspect(here)["prompt_section"]),
        "its budget": env["ai.settings"]._number("prompt_budget"),
        "a page of canvas_read, estimated tokens": estimate_tokens(
            json.dumps(brain.call_tool("canvas_read", {}, here))
        ),
    }


def _in_the_browser(canvas: Any) -> dict[str, float]:
    python, script = tool_venv(PLAYWRIGHT) / "python", Path(__file__).with_name("_canvas_browser.py")
    canvas.env.cr.commit()
    with odoo_server(canvas.env.cr.dbname) as server:
        output = run([python, "-I", script, programs.require(programs.CHROMIUM), server.url, canvas.env.cr.dbname])
    return json.loads(output.splitlines()[-1])
