#!/usr/bin/python3
# SPDX-License-Identifier: GPL-2.0
"""Works profile.html and diff.html in Chromium: viewers.py SUMMARY PERIODS SIXTYS-PERIODS"""
import os
import shutil
import sys

from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.by import By
from selenium.webdriver.support.select import Select


def start():
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    for flag in ("headless", "disable-gpu", "disable-quic", "no-first-run", "disable-sync",
                 "disable-background-networking", "disable-component-update",
                 "window-size=1400,1400", f"user-data-dir={os.getcwd()}/chromium"):
        options.add_argument("--" + flag)
    if os.geteuid() == 0:
        options.add_argument("--no-sandbox")
    return webdriver.Chrome(service=Service(shutil.which("chromedriver")), options=options)


def find(selector):
    return browser.find_elements(By.CSS_SELECTOR, selector)


def box(name):
    """The widest box of a function, once the page has drawn itself."""
    browser.execute_async_script("requestAnimationFrame(() => setTimeout(arguments[0]))")
    boxes = [label for label in find("#labels > div")
             if label.get_attribute("textContent") == name]
    return max(boxes, key=lambda label: label.rect["width"], default=None)


def first_function():
    return find("#table tr")[0].text


def check_page(summary, total, sixty):
    browser.get(f"file://{os.getcwd()}/profile.html")
    assert summary in find("#totals")[0].text
    assert [item.text for item in find("#legend li")] == ["user", "kernel"]

    whole = find("#boxes")[0].rect["width"]
    assert abs(box("sixty").rect["width"] / whole - sixty / total) < 0.02
    box("sixty").click()
    assert box("sixty").rect["width"] > 0.98 * whole and not box("thirty")
    find("#reset")[0].click()
    assert box("thirty")

    find("#search")[0].send_keys("/^sixty$/")
    assert abs(float(find("#matched")[0].text.split()[1][:-2]) - 100 * sixty / total) < 0.1
    find("#search")[0].send_keys("\b" * 9)

    assert "busy" in first_function()
    next(button for button in find("#columns button") if "Total" in button.text).click()
    assert "busy" not in first_function()

    def level(name):
        return box(name).rect["y"]

    before = level("busy") - level("sixty")
    Select(find("#order")[0]).select_by_value("callees")
    assert before * (level("busy") - level("sixty")) < 0

    threads = Select(find("#thread")[0])
    odd = [o for o in threads.options if o.text.startswith(r"a;b\x0a<i>\xff 7")]
    assert odd and not find("#thread i, #labels i, #table i, #series i")
    others = [o for o in threads.options[1:] if not o.text.startswith(("a;b", "chains"))]
    others[-1].click()
    assert not box("sixty")
    odd[0].click()
    assert box("sixty")


def check_diff():
    browser.get(f"file://{os.getcwd()}/diff.html")
    assert [item.text for item in find("#legend li")] == ["grew", "same, or ~noise", "shrank"]
    assert box("sixty")


browser = start()
try:
    check_page(sys.argv[1], *map(int, sys.argv[2:]))
    check_diff()
    assert not browser.get_log("browser")
finally:
    browser.quit()
