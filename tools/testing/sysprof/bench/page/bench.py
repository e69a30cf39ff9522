# SPDX-License-Identifier: GPL-2.0
"""What a page of 20,000 processes and a million samples costs: bench.py DIRECTORY"""
import os
import statistics
import sys

import traces
from browser import Browser

RUNS = 5
MOST_SECONDS = 2

os.chdir(sys.argv[1])
files = traces.build_files()
slowest = 0
for names in (50, 20000):
    traces.write_crowd("crowd.txt", files, names=names)
    memory, seconds = traces.measure_report("-o", "crowd.html", "crowd.txt")
    os.remove("crowd.txt")
    print(f"{names} thread names: written in {seconds:.1f} s and {memory / 1e6:.0f} MB; "
          f"the page has {os.path.getsize('crowd.html') / 1e6:.1f} MB", flush=True)
    for name in ("chromium", "firefox"):
        with Browser(name) as browser:
            browser.resize(1400, 900)
            times = []
            for _ in range(RUNS):
                browser.visit("about:blank")
                browser.visit(f"file://{os.getcwd()}/crowd.html")
                times.append(browser.run("performance.now()") / 1000)
                assert browser.run("$$('#labels > div').length && $$('#table tr').length")
        slowest = max(slowest, statistics.median(times))
        print(f"  {name} has drawn it after {statistics.median(times):.2f} s "
              f"(median of {RUNS}; the first took {times[0]:.2f} s)", flush=True)
sys.exit(slowest > MOST_SECONDS)
