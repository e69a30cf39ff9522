# SPDX-License-Identifier: GPL-2.0
"""Opens perf-script output in speedscope, and checks what that exports: RELEASE-DIR WORK-DIR"""
import base64
import json
import pathlib
import subprocess
import sys

from browser import Browser

# Speedscope saves a file on Ctrl-S. This takes the file's text.
EXPORT = """new Promise(done => {
    URL.createObjectURL = blob => (blob.text().then(done), "#");
    HTMLAnchorElement.prototype.click = () => {};
    window.dispatchEvent(new KeyboardEvent("keydown", {key: "s", ctrlKey: true}));
})"""

# Each phase is a function, its samples, and their weight.
PHASES = [("start", 100, 1), ("throttled", 30, 10), ("finish", 200, 1), ("start", 10, 5)]


def make_trace():
    """The phases follow each other, but each ten samples are written in reverse."""
    lines, time = [], 5000
    for name, samples, weight in PHASES:
        for _ in range(samples):
            time += weight
            lines.append(f"job-7 [000] {time / 1000:.6f}: sysprof_sample: context=task space=0 "
                         f"weight={weight} kernel=root [{name}+0x1 entry+0x2] user=none []\n")
    return "".join(line for at in range(0, len(lines), 10) for line in lines[at:at + 10][::-1])


def open_in_speedscope(release, work, script):
    """As its command does it."""
    loader = work / "loader.js"
    loader.write_text(f'speedscope.loadFileFromBase64("profile.perf", '
                      f'"{base64.b64encode(script).decode()}")')
    with Browser("chromium") as browser:
        browser.visit(f"{(release / 'index.html').as_uri()}#localProfilePath={loader}")
        browser.wait_for("document.title.includes('tid: 7')")
        return json.loads(browser.run(EXPORT))


def phases_shown(exported):
    """The innermost functions in speedscope's time order, each with its milliseconds."""
    frames = exported["shared"]["frames"]
    (profile,) = exported["profiles"]
    assert profile["unit"] == "seconds"
    events = [(frames[event["frame"]]["name"], event["at"]) for event in profile["events"]]
    inner = [event for event in events if event[0] != "entry"]
    return [(name, (end - start) * 1000)
            for (name, start), (_, end) in zip(inner[::2], inner[1::2])]


def main():
    release, work = (pathlib.Path(arg).resolve() for arg in sys.argv[1:])
    script = subprocess.run(["sysprof-trace", "report", "-q", "-f", "perf-script", "-"],
                            input=make_trace().encode(), stdout=subprocess.PIPE, check=True).stdout
    shown = phases_shown(open_in_speedscope(release, work, script))
    # Speedscope gives the first and the last sample half a period.
    right = len(shown) == len(PHASES) and all(
        name == phase[0] and abs(time - phase[1] * phase[2]) < 0.51
        for (name, time), phase in zip(shown, PHASES))
    print("1..1\n#", ", ".join(f"{name} {time:.1f} ms" for name, time in shown))
    print("ok" if right else "not ok", "1 speedscope_shows_the_phases_in_order_with_their_time")
    return not right


sys.exit(main())
