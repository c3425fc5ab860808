"""Chromium and Firefox behind one small interface, so that a test can run in both.

Playwright drives only its own build of Firefox, so the system's is driven by WebDriver BiDi.
"""

import base64
import json
import subprocess
from contextlib import contextmanager
from itertools import count

from websockets.sync.client import connect

A4 = {"width": 21.0, "height": 29.7}
WEBDRIVER_KEYS = {"Shift": "\ue008", "Tab": "\ue004", "ArrowLeft": "\ue012", "ArrowRight": "\ue014"}
PATIENCE = 60


class Tab:
    def open(self, path, link="", size=(1280, 900)):
        self.goto("about:blank")
        self.resize(*size)
        self.goto(path.as_uri() + link)
        return self

    def until(self, condition):
        """Wait for something that a browser does in its own time, such as going back."""
        assert self.js(f"""(async () => {{
            for (let tries = 0; tries < 200 && !({condition}); tries++)
                await new Promise(wake => setTimeout(wake, 25));
            return Boolean({condition});
        }})()"""), condition

    def each(self, selector, expression="e.innerText"):
        """An expression of `e`, for each visible element that a selector picks."""
        return self.js(f"""[...document.querySelectorAll({json.dumps(selector)})]
            .filter(e => e.checkVisibility()).map(e => {expression})""")

    def text(self, selector):
        return self.each(selector)[0]

    def box(self, selector):
        return self.each(selector, "e.getBoundingClientRect().toJSON()")[0]

    def click(self, selector):
        self.js(f"""[...document.querySelectorAll({json.dumps(selector)})]
            .find(e => e.checkVisibility()).scrollIntoView({{block: "nearest"}})""")
        box = self.each(selector, "e.getClientRects()[0].toJSON()")[0]
        self.click_at(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)


class ChromiumTab(Tab):
    def __init__(self, page):
        self.page = page
        self.goto = page.goto
        self.js = page.evaluate
        self.press = page.keyboard.press
        self.click_at = page.mouse.click

    def resize(self, width, height):
        self.page.set_viewport_size({"width": width, "height": height})

    def pdf(self):
        return self.page.pdf(format="A4")


class FirefoxTab(Tab):
    def __init__(self, socket):
        self._socket = socket
        self._ids = count()
        self._send("session.new", capabilities={})
        self._context = self._send("browsingContext.create", type="tab")["context"]

    def goto(self, url):
        self._send("browsingContext.navigate", context=self._context, url=url, wait="complete")

    def js(self, expression):
        answer = self._send(
            "script.evaluate",
            expression=f"(async () => JSON.stringify((await ({expression})) ?? null))()",
            target={"context": self._context},
            awaitPromise=True,
        )
        assert answer["type"] == "success", answer
        return json.loads(answer["result"]["value"])

    def press(self, chord):
        keys = [WEBDRIVER_KEYS.get(key, key) for key in chord.split("+")]
        downs = [{"type": "keyDown", "value": key} for key in keys]
        ups = [{"type": "keyUp", "value": key} for key in reversed(keys)]
        self._perform("key", downs + ups)

    def click_at(self, x, y):
        move = {"type": "pointerMove", "x": round(x), "y": round(y)}
        presses = [{"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp")]
        self._perform("pointer", [move, *presses])

    def resize(self, width, height):
        viewport = {"width": width, "height": height}
        self._send("browsingContext.setViewport", context=self._context, viewport=viewport)

    def pdf(self):
        printed = self._send("browsingContext.print", context=self._context, page=A4)
        return base64.b64decode(printed["data"])

    def _perform(self, device, actions):
        source = {"type": device, "id": device, "actions": actions}
        self._send("input.performActions", context=self._context, actions=[source])

    def _send(self, method, **params):
        self._socket.send(json.dumps({"id": next(self._ids), "method": method, "params": params}))
        answer = json.loads(self._socket.recv(PATIENCE))
        assert answer["type"] == "success", answer
        return answer["result"]


@contextmanager
def firefox(program, profile):
    options = ["--headless", "--no-remote", "--profile", profile, "--remote-debugging-port", "0"]
    with subprocess.Popen([program, *options], stderr=subprocess.PIPE, text=True) as process:
        try:
            listening = next(line for line in process.stderr if "BiDi listening on" in line)
            with connect(listening.split()[-1] + "/session", max_size=None, proxy=None) as socket:
                yield FirefoxTab(socket)
        finally:
            process.terminate()
