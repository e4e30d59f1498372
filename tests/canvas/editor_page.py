"""The canvas in a browser that gets real keys, a real clipboard and a real mouse."""

import json
from contextlib import contextmanager

from ..real_input import Page, browsing

NAME = ".o_sam_node_name .o_sam_text"
CALL = "odoo.__WOWL_DEBUG__.root.env.services.orm.silent.call('canvas', %s, [[%s], ...%s])"


def node(name):
    return f".o_sam_graph_node[aria-label={json.dumps(name)}]"


def port(name, which="out:main:0"):
    return f'{node(name)} [data-port="{which}"]'


def field(path):
    return f'.o_sam_parameter[data-name="{path}"] .o_sam_text'


@contextmanager
def editing(case, canvas, login):
    with browsing(case, f"/odoo/workflows/{canvas.id}", login) as page:
        editor = EditorPage(page.browser, canvas.id)
        editor.send("Browser.grantPermissions", permissions=["clipboardReadWrite", "clipboardSanitizedWrite"])
        editor.send("Emulation.setFocusEmulationEnabled", enabled=True)
        editor.wait_for(".o_sam_graph_node")
        yield editor


class EditorPage(Page):
    def __init__(self, browser, canvas_id):
        super().__init__(browser)
        self.canvas_id = canvas_id

    def elsewhere(self, method, *args):
        """Calls the canvas behind the editor's back, as another tab would."""
        return self.evaluate(CALL % (json.dumps(method), self.canvas_id, json.dumps(args)))

    def stored(self):
        return json.loads(self.elsewhere("editor_export")["text"])

    def delay(self, milliseconds):
        speeds = {"downloadThroughput": -1, "uploadThroughput": -1}
        self.send("Network.enable")
        self.send("Network.emulateNetworkConditions", offline=False, latency=milliseconds, **speeds)

    def open(self, name):
        self.click(node(name))
        self.wait_for(".o_sam_node_name")

    def wait_until(self, status):
        self.settle()
        self.wait_for(f".o_sam_canvas_status[data-status={status}]")

    def paste(self, text):
        self.evaluate(f"navigator.clipboard.writeText({json.dumps(text)})")
        self._key("rawKeyDown", "v", modifiers=2, commands=["paste"])
        self._key("keyUp", "v", modifiers=2)

    def middle(self, selector):
        box = self.read(selector, "getBoundingClientRect().toJSON()")
        return {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}

    def mouse(self, kind, point):
        buttons = 0 if kind == "mouseReleased" else 1
        self.send("Input.dispatchMouseEvent", type=kind, button="left", buttons=buttons, clickCount=1, **point)

    def drag(self, start, end, meanwhile=None):
        self.mouse("mousePressed", start)
        if meanwhile:
            meanwhile()
        self.mouse("mouseMoved", end)
        self.mouse("mouseReleased", end)

    def close_notices(self):
        self.evaluate("document.querySelectorAll('.o_notification_close').forEach((button) => button.click())")
