"""Opens the newest workflow with a real mouse and prints timings as JSON. Runs in Playwright's own environment."""

import json
import statistics
import sys
import time
from typing import Any

from playwright.sync_api import sync_playwright

MOVES = 120
FRAME = 1000 / 60  # ms, in headless Chromium


def open_canvas(page: Any, url: str) -> float:
    page.goto(f"{url}/odoo/workflows")
    row = page.wait_for_selector(".o_data_row:has-text('Benchmark')")
    started = time.perf_counter()
    row.click()
    page.wait_for_selector(".o_sam_graph_node")
    page.evaluate("new Promise((painted) => requestAnimationFrame(() => setTimeout(painted)))")
    return (time.perf_counter() - started) * 1000


def drag(page: Any, name: str, x: float, y: float) -> dict[str, float]:
    page.mouse.move(x, y)
    page.mouse.down()
    times = []
    # Each move waits for the frame that handles it. Timing all frames would count the idle ones between moves.
    for step in range(1, MOVES + 1):
        started = time.perf_counter()
        page.mouse.move(x + 2 * step, y + step)
        times.append((time.perf_counter() - started) * 1000)
    page.mouse.up()
    slow = statistics.quantiles(times, n=20)[-1]
    median = statistics.median(times)
    return {f"{name}, median ms a move": median, f"{name}, in frames": median / FRAME, f"{name}, 95th percentile": slow}


def main(chromium: str, url: str, database: str) -> None:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=["--disable-background-networking"])
        page = browser.new_page(viewport={"width": 1440, "height": 900})
        page.set_default_timeout(120_000)
        login = {"db": database, "login": "admin", "password": "admin"}
        page.request.post(f"{url}/web/session/authenticate", data={"params": login})
        # The first visit builds Odoo's asset bundles.
        figures = {
            "open it from the list, median ms": statistics.median([open_canvas(page, url) for _ in range(4)][1:])
        }
        node, frame = (
            page.locator(".o_sam_graph_node").first.bounding_box(),
            page.locator(".o_sam_graph").bounding_box(),
        )
        with page.expect_response("**/editor_apply"):
            figures |= drag(page, "drag a node", node["x"] + node["width"] / 2, node["y"] + node["height"] / 2)
        page.wait_for_timeout(1000)
        figures |= drag(page, "pan", frame["x"] + 10, frame["y"] + 80)
    sys.stdout.write(json.dumps(figures) + "\n")


if __name__ == "__main__":
    main(*sys.argv[1:])
