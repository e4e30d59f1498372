"""A browser driven through the DevTools protocol. Unlike a tour's events, these move the focus and type into it."""

import json
import time
from contextlib import contextmanager

from odoo.tests.common import ChromeBrowser, ChromeBrowserException

PATIENCE_SECONDS = 60
MODIFIERS = {"Alt": 1, "Control": 2, "Shift": 8}
KEY_CODES = {"Tab": 9, "Enter": 13, "Escape": 27, "Alt": 18, "Control": 17, "Shift": 16}
FIND = "[...document.querySelectorAll(%s)].findLast((el) => el.getClientRects().length && el.textContent.includes(%s))"


@contextmanager
def browsing(case, path, login):
    """The database is the server's until the block ends."""
    browser = ChromeBrowser(case)
    with case.allow_requests(browser=browser):
        try:
            case.authenticate(login, login, browser=browser)
            case.cr.flush()
            case.cr.clear()
            browser.navigate_to(case.base_url() + path, wait_stop=True)
            yield Page(browser)
            case.assertFalse(browser.had_failure, "The page logged an error")
        finally:
            browser.stop()
            case._wait_remaining_requests()
    case.env.invalidate_all()


class Page:
    def __init__(self, browser):
        self.browser = browser

    def send(self, method, **params):
        return self.browser._websocket_request(method, params=params, timeout=PATIENCE_SECONDS)

    def evaluate(self, expression):
        """If the browser leaves the page meanwhile, as after a click on a link, the next page is asked."""
        try:
            reply = self.send("Runtime.evaluate", expression=expression, awaitPromise=True, returnByValue=True)
        except ChromeBrowserException as error:
            if "navigated" not in str(error):
                raise
            reply = self.send("Runtime.evaluate", expression=expression, awaitPromise=True, returnByValue=True)
        return reply["result"].get("value")

    def until(self, expression):
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not (value := self.evaluate(expression)):
            if time.monotonic() > deadline or self.browser.had_failure:
                self.browser.take_screenshot().result()
                raise AssertionError(f"Never true: {expression}")
            time.sleep(0.05)
        return value

    def find(self, selector, text=""):
        """An expression for the last such element that is shown."""
        return FIND % (json.dumps(selector), json.dumps(text))

    def wait_for(self, selector, text=""):
        self.until(f"Boolean({self.find(selector, text)})")

    def has(self, selector, text=""):
        return self.evaluate(f"Boolean({self.find(selector, text)})")

    def read(self, selector, attribute="textContent"):
        self.wait_for(selector)
        return self.evaluate(f"{self.find(selector)}.{attribute}")

    def settle(self):
        """Lets the page draw what it has."""
        self.evaluate("(async () => { for (let i = 0; i < 5; i++) await new Promise(requestAnimationFrame); })()")

    def click(self, selector, text="", times=1):
        self.wait_for(selector, text)
        self.settle()
        x, y = self.until(
            f"""((el) => {{
                el.scrollIntoView({{ block: "nearest" }});
                const box = el.getBoundingClientRect();
                const point = [box.x + box.width / 2, box.y + box.height / 2];
                return el.contains(document.elementFromPoint(...point)) && point;
            }})({self.find(selector, text)})"""
        )
        for count in range(1, times + 1):
            for kind in ("mousePressed", "mouseReleased"):
                event = {"type": kind, "x": x, "y": y, "button": "left", "clickCount": count}
                self.browser._websocket_send("Input.dispatchMouseEvent", params=event)
        self.settle()

    def type(self, text):
        for character in text:
            self._key("keyDown", character, text=character)
            self._key("keyUp", character)

    def paste(self, text):
        self.send("Input.insertText", text=text)

    def press(self, chord):
        """Such as "Control+Enter"."""
        keys, held = chord.split("+"), 0
        for key in keys:
            held |= MODIFIERS.get(key, 0)
            text = "\r" if key == "Enter" else key if len(key) == 1 and held == MODIFIERS["Alt"] else ""
            self._key("keyDown" if text else "rawKeyDown", key, modifiers=held, text=text, unmodifiedText=text)
        for key in reversed(keys):
            held &= ~MODIFIERS.get(key, 0)
            self._key("keyUp", key, modifiers=held)

    def replace(self, selector, text):
        self.click(selector)
        self.press("Control+a")
        self.type(text)

    def reload(self):
        self.evaluate("window.isOld = true")
        self.send("Page.reload")
        self.until("!window.isOld")

    def _key(self, kind, key, **params):
        code = KEY_CODES.get(key) or (ord(key.upper()) if key.isalnum() else 0)
        self.send("Input.dispatchKeyEvent", type=kind, key=key, windowsVirtualKeyCode=code, **params)
