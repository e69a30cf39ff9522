# SPDX-License-Identifier: GPL-2.0
"""Starts Chromium or Firefox, and works it as a user does, through WebDriver BiDi."""
import base64
import contextlib
import json
import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
import time
import urllib.request

import websocket

PATIENCE = 120

KEYS = {
    "Backspace": "\ue003", "Tab": "\ue004", "Enter": "\ue006", "Shift": "\ue008",
    "Escape": "\ue00c", "PageUp": "\ue00e", "PageDown": "\ue00f", "End": "\ue010",
    "Home": "\ue011", "Left": "\ue012", "Up": "\ue013", "Right": "\ue014", "Down": "\ue015",
}

CHROMIUM_FLAGS = ["headless", "disable-gpu", "disable-quic", "no-first-run", "disable-sync",
                  "disable-background-networking", "disable-component-update",
                  "disable-smooth-scrolling", "disable-dev-shm-usage"]

# Remote control turns off updates and telemetry by itself. These stop the rest.
FIREFOX_PREFERENCES = {
    "network.dns.disabled": True,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "network.proxy.type": 0,
    "network.trr.mode": 5,
    "dom.push.connection.enabled": False,
    "general.smoothScroll": False,
}

# A browser has a process group of its own, so it ends only if __exit__() runs.
signal.signal(signal.SIGTERM, lambda *_: sys.exit("terminated"))


class Browser:
    def __init__(self, name, dark=False):
        self.name = name
        self.errors = []
        self.requests = []
        self.serial = 0
        self.process = None
        self.home = tempfile.mkdtemp()
        try:
            {"chromium": self.start_chromium, "firefox": self.start_firefox}[name](dark)
            self.context = self.call("browsingContext.create", type="tab")["context"]
            self.call("session.subscribe", contexts=[self.context],
                      events=["log.entryAdded", "network.beforeRequestSent"])
        except BaseException:
            self.__exit__()
            raise

    def __enter__(self):
        return self

    def __exit__(self, *_):
        if self.process:
            os.killpg(self.process.pid, signal.SIGKILL)
            self.process.wait()
        shutil.rmtree(self.home, ignore_errors=True)

    def spawn(self, command, pattern):
        """Returns the port that the command says it listens on."""
        with open(f"{self.home}/log", "w") as log:
            self.process = subprocess.Popen(
                command, stdout=log, stderr=log, start_new_session=True,
                env={"PATH": os.environ["PATH"], "HOME": self.home, "TMPDIR": self.home})
        deadline = time.monotonic() + PATIENCE
        while True:
            with open(f"{self.home}/log") as log:
                said = log.read()
            if found := re.search(pattern, said):
                return found[1]
            if self.process.poll() is not None or time.monotonic() > deadline:
                raise RuntimeError(f"{command[0]} did not start: {said}")
            time.sleep(0.1)

    def connect(self, url):
        self.socket = websocket.create_connection(url, timeout=PATIENCE, suppress_origin=True,
                                                  skip_utf8_validation=True,
                                                  http_no_proxy=["127.0.0.1", "localhost"])

    def start_chromium(self, dark):
        port = self.spawn(["chromedriver", "--port=0"], r"successfully on port (\d+)")
        flags = CHROMIUM_FLAGS + [f"blink-settings=preferredColorScheme={0 if dark else 1}"]
        if os.geteuid() == 0:
            flags.append("no-sandbox")
        wishes = {"webSocketUrl": True, "goog:chromeOptions": {
            "binary": shutil.which("chromium"), "args": ["--" + flag for flag in flags]}}
        request = json.dumps({"capabilities": {"alwaysMatch": wishes}}).encode()
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        with direct.open(f"http://127.0.0.1:{port}/session", request, PATIENCE) as reply:
            self.connect(json.load(reply)["value"]["capabilities"]["webSocketUrl"])

    def start_firefox(self, dark):
        preferences = {**FIREFOX_PREFERENCES,
                       "layout.css.prefers-color-scheme.content-override": 0 if dark else 1}
        with open(f"{self.home}/user.js", "w") as file:
            for name, value in preferences.items():
                print(f'user_pref("{name}", {json.dumps(value)});', file=file)
        port = self.spawn(["firefox-esr", "--headless", "--no-remote", "--profile", self.home,
                           "--remote-debugging-port", "0"], r"listening on ws://.*:(\d+)\n")
        self.connect(f"ws://127.0.0.1:{port}/session")
        self.call("session.new", capabilities={})

    def call(self, method, **params):
        self.serial += 1
        self.socket.send(json.dumps({"id": self.serial, "method": method, "params": params}))
        while True:
            reply = json.loads(self.socket.recv())
            if reply.get("method") == "log.entryAdded":
                self.errors.append(reply["params"]["text"])
            elif reply.get("method") == "network.beforeRequestSent":
                self.requests.append(reply["params"]["request"]["url"])
            elif reply.get("id") == self.serial:
                if "error" in reply:
                    raise RuntimeError(f"{method}: {reply['error']}: {reply['message']}")
                return reply["result"]

    def run(self, expression):
        """The value of a JavaScript expression, in which $ and $$ find elements."""
        reply = self.call("script.evaluate", target={"context": self.context}, awaitPromise=True,
                          expression=f"""(async ($, $$) => JSON.stringify([await ({expression})]))(
                              s => document.querySelector(s),
                              s => [...document.querySelectorAll(s)])""")
        if reply["type"] != "success":
            raise RuntimeError(f"{expression}: {reply['exceptionDetails']['text']}")
        return json.loads(reply["result"]["value"])[0]

    def settle(self):
        """Waits until the page has been drawn, and has seen any scrolling."""
        self.run("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")

    def wait_for(self, condition):
        deadline = time.monotonic() + PATIENCE / 4
        while time.monotonic() < deadline:
            # A script fails if its page is just being replaced.
            with contextlib.suppress(RuntimeError):
                if self.run(condition):
                    return self.settle()
            time.sleep(0.02)
        raise AssertionError(f"never true: {condition}")

    def resize(self, width, height):
        self.call("browsingContext.setViewport", context=self.context,
                  viewport={"width": width, "height": height})

    def load(self, method, **params):
        """Firefox takes the old page's change of its own address for the end of the load."""
        self.run("window.isOld = true")
        self.call(method, context=self.context, wait="complete", **params)
        self.wait_for("!window.isOld && document.readyState === 'complete'")

    def visit(self, url):
        self.load("browsingContext.navigate", url=url)

    def reload(self):
        self.load("browsingContext.reload")

    def change_fragment(self, url):
        self.call("browsingContext.navigate", context=self.context, url=url, wait="complete")

    def travel(self, steps):
        """Back, or Forward."""
        was = self.run("location.href")
        self.call("browsingContext.traverseHistory", context=self.context, delta=steps)
        self.wait_for(f"location.href !== {json.dumps(was)}")

    def act(self, device, actions):
        self.call("input.performActions", context=self.context,
                  actions=[{"type": device, "id": device, "actions": actions}])
        self.settle()

    def press(self, *keys):
        """Each is a character or one of KEYS, perhaps after "Shift+"."""
        actions = []
        for key in keys:
            chord = [KEYS.get(part, part) for part in re.split(r"(?<=Shift)\+", key)]
            actions += [{"type": "keyDown", "value": part} for part in chord]
            actions += [{"type": "keyUp", "value": part} for part in reversed(chord)]
        self.act("key", actions)

    def point(self, x, y):
        self.act("pointer", [move(x, y)])

    def drag(self, start, end):
        self.act("pointer", [move(*start), {"type": "pointerDown", "button": 0},
                             move(*end), {"type": "pointerUp", "button": 0}])

    def wheel(self, x, y, pixels):
        self.act("wheel", [{"type": "scroll", "x": round(x), "y": round(y),
                            "deltaX": 0, "deltaY": pixels}])

    def screenshot(self, path):
        picture = self.call("browsingContext.captureScreenshot", context=self.context)
        with open(path, "wb") as file:
            file.write(base64.b64decode(picture["data"]))


def move(x, y):
    return {"type": "pointerMove", "x": round(x), "y": round(y)}
