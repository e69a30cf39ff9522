# SPDX-License-Identifier: GPL-2.0
"""Works the HTML report in Chromium, light, and in Firefox, dark: tests.py DIRECTORY [REGEX]"""
import os
import re
import sys
import traceback

import traces
from page import Page, centre, contrast, expect, lies_within
from traces import LIBRARY, ODD_FUNCTION, ODD_THREAD, UNNAMED

SHORT_NAME = "store::Index<...>::rebalance(std::map<...> const&)"


def test_shows_time_and_the_tracers_own_work(page):
    page.open("shop.html")
    summary = traces.report("shop.txt").splitlines()[0]
    expect(page.text("summary"), summary)
    expect(page.numbers("allocate"), ["13.50%", "270 ms", "16.50%", "330 ms"])
    expect(page.numbers("[sysprof]"), ["3.00%", "60 ms", "3.00%", "60 ms"])
    expect(page.numbers("[softirq]"), ["0.00%", "0 ms", "2.00%", "40 ms"])
    expect([page.share(name) for name in ("load", "allocate", "[sysprof]")], [50, 15, 3])
    page.point(*centre(page.box("allocate")))
    assert "15.00%, 300 ms, 150 samples" in page.text("#tip")


def test_waiting_has_its_own_colour_and_can_be_shown_alone(page):
    def is_green(name, share):
        box = page.box(name)
        red, green, blue, _ = page.pixel("#boxes", box["x"] + share * box["width"], centre(box)[1])
        return green > max(red, blue)

    page.open("shop.html")
    expect(page.text("#state"), None)
    page.open("waits.html")
    expect(page.numbers("query")[2:], ["40.00%", "1,600 ms", "100 ms", "1,500 ms"])
    expect(page.numbers("serve")[0], "50.00%")
    expect([is_green("load", 0.9), is_green("query", 0.03), is_green("query", 0.1)],
           [False, False, True])
    expect(page.text(".level"), "2 threads")
    page.point(*page.on_chart(0.1))
    assert "shop (10): about 1 CPU" in page.text("#tip")
    assert "worker (11): about 1 thread waiting" in page.text("#tip")
    page.select("#state", "Running")
    expect([page.share("load"), page.share("serve"), page.text(".level")], [80, None, "1 CPU"])
    page.select("#state", "Waiting")
    page.reload()
    expect([page.share("load"), page.share("serve")], [None, 57])

    page.open("waits.html#range=1.25-1.75")
    expect([page.numbers(name)[3] for name in ("query", "serve", "[runnable]")],
           ["500 ms", "500 ms", "150 ms"])


def test_says_why_stacks_are_cut(page):
    page.open("cut.html", 480)
    assert "100.0% depth" in page.text(".advice")
    expect(page.share("[truncated: depth]"), 100)


def test_users_text_stays_text(page):
    page.open("shop.html")
    page.click("#series button", ODD_THREAD)
    page.select("#thread", "All")
    page.select("#thread", f"{ODD_THREAD}:")
    page.click("#table tr", ODD_FUNCTION)
    page.reload()
    page.point(*centre(page.box(ODD_FUNCTION)))
    assert page.text("#tip").startswith(ODD_FUNCTION)
    expect(page.share(ODD_THREAD), 100)
    expect(page.text("#chosen-name"), ODD_FUNCTION)
    expect(page.texts("i, img"), [])


def test_the_timeline_shows_who_ran_when(page):
    def whose(share):
        red, green, blue, _ = page.pixel(".plot canvas", *page.on_chart(share))
        return page.run(f"""$$('#series .swatch').find(e => e.style.backgroundColor ===
                            'rgb({red}, {green}, {blue})').parentNode.textContent""")

    page.open("shop.html")
    expect([whose(0.3), whose(0.82), whose(0.91)], ["shop (10)"] * 2 + [f"{ODD_THREAD} (20)"])
    expect([page.text(".level"), page.rect(".level")], ["1 CPU", page.rect(".plot")])
    page.select("#by", "By thread")
    expect([whose(0.3), whose(0.82)], ["shop (10)", "worker (11)"])
    page.point(*page.on_chart(0.82))
    assert "worker (11): about 1 CPU" in page.text("#tip")
    page.click("#series button", "worker")
    expect(page.numbers("serve"), ["25.00%", "50 ms", "25.00%", "50 ms"])


def test_dragging_chooses_the_range(page):
    page.open("shop.html")
    page.drag(page.on_chart(0.7), page.on_chart(0.1))
    start, end = map(float, re.findall(r"[\d.]+", page.text("#range")))
    assert abs(start - 0.2) < 0.005 and abs(end - 1.4) < 0.005, (start, end)
    load = round(1000 * (1 - start))
    expect(page.numbers("load")[3], f"{load} ms")
    expect([page.share("load"), page.numbers("serve")], [67, None])

    option = page.run("$('#range').title").split()
    folded = [line.rsplit(" ", 1) for line in
              traces.report("-f", "folded", *option, "shop.txt").splitlines()]
    expect(f"{sum(int(count) for _, count in folded):,} ms", page.numbers("main")[3])

    page.drag(page.on_chart(start / 2), page.on_chart(0.55))
    expect(page.numbers("load"), None)
    assert page.share("query") in (76, 77)
    page.click("#all-time")
    expect(page.numbers("load")[3], "1,000 ms")


def test_back_goes_out_one_zoom(page):
    page.open("shop.html")
    page.zoom("load")
    page.zoom("allocate")
    expect(page.share("grow"), 33)
    page.travel(-1)
    expect([page.share("load"), page.share("grow")], [100, 10])
    page.travel(-1)
    expect(page.share("load"), 50)
    page.travel(1)
    expect(page.share("load"), 100)


def test_the_address_holds_the_view(page):
    page.open("shop.html")
    plain = page.view()
    page.select("#thread", "shop (10)")
    page.select("#order", "Callees")
    page.select("#by", "By name")
    page.drag(page.on_chart(0.2), page.on_chart(0.9))
    page.zoom("btreeNext")
    page.search("/e[nr]/i")
    page.click("#columns th", "Function")
    page.wait_for("location.hash.includes('sort=')")
    view, link = page.view(), page.run("location.hash")
    assert view != plain

    page.reload()
    expect(page.view(), view)
    page.visit("about:blank")
    page.travel(-1)
    page.wait_for("$$('#table tr').length")
    expect(page.view(), view)
    page.open("shop.html" + link)
    expect(page.view(), view)
    page.change_fragment(page.run("location.href").replace(link, "#"))
    page.wait_for("!$('#search').value")
    expect(page.view(), plain)


def test_a_senseless_address_gives_the_whole_profile(page):
    page.open("shop.html")
    plain = page.view()
    page.open("shop.html#thread=pid:7&range=x-9&by=q&order=q&sort=q&function=%&zoom=~q..q&q=1")
    expect(page.view(), plain)


def test_changing_thread_keeps_the_zoom(page):
    page.open("shop.html")
    page.zoom("query")
    page.select("#thread", "worker (11)")
    expect([page.share("worker"), page.share("query"), page.share("serve")], [100, 100, None])
    page.select("#thread", "All")
    expect(page.share("BtreeSeek"), 30)
    page.click("#merge")
    expect([page.share("shop"), page.share("BtreeSeek")], [None, 21])


def test_a_function_shows_all_callers_and_callees(page):
    page.open("shop.html")
    page.click("#table tr", "allocate")
    expect(page.text("#chosen-total"), "Total: 16.50%, 330 ms, 180 samples")
    expect(page.rows("#callers tr"), [["15.00%", "300 ms", "load"], ["2.00%", "40 ms", "grow"],
                                      ["1.50%", "30 ms", "query"]])
    expect(page.rows("#callees tr"), [["5.00%", "100 ms", "grow"]])
    expect([page.share(name) for name in ("allocate", "load", "query", "grow")], [100, 91, 9, 30])
    assert page.box("load")["y"] < page.box("allocate")["y"] < page.box("grow")["y"]
    page.zoom("query")
    expect([page.share("query"), page.share("grow")], [100, None])

    page.click("#callers tr", "load")
    expect(page.text("#callee-count"), "262 callees")
    page.click("#close")
    page.zoom("query")
    page.click("#inspect")
    expect(page.text("#chosen-total"), "Total: 24.00%, 480 ms, 480 samples")


def test_picking_a_row_shows_its_boxes(page):
    page.open("shop.html")
    page.search("rare")
    page.click("#table tr", "rare")
    page.search("")
    expect(page.share("rare"), 100)
    expect([row[-2] for row in page.rows("#table [aria-selected=true]")], ["rare"])
    chosen = page.colour("rare")

    # Here it is 73 rows down, and narrower than a pixel.
    page.click("#whole")
    graph, canvas = page.rect("#graph"), page.rect("#boxes")
    pixels = page.run(f"""(data => data.filter((_, i) => i % 4 === 0 &&
        {chosen}.every((value, part) => data[i + part] === value)).length)($('#boxes')
        .getContext('2d').getImageData(0, {graph["y"] - canvas["y"]}, {canvas["width"]},
                                       {graph["height"]}).data)""")
    assert pixels >= 4 * 18, pixels


def test_a_row_is_of_one_file(page):
    page.open("shop.html")
    page.click("#table tr", "_start" + LIBRARY)
    expect(page.text("#chosen-total"), "Total: 1.00%, 20 ms, 20 samples")
    expect(page.share("main"), None)
    expect([row[-1] for row in page.rows("#table [aria-selected=true]")], [LIBRARY])


def test_the_matched_share_agrees_with_the_table(page):
    page.open("shop.html")
    expect(page.search("shop"), "Matched 1.00%, 20 ms")
    expect(page.names(), ["shop_total"])
    for query, answer in (("/btree/i", "Matched 22.50%, 450 ms"),
                          ("/btree/g", "Matched 17.50%, 350 ms"),
                          ("btree ", "Matched 22.50%, 450 ms"),
                          ("/Btree(", "End the regular expression with /"),
                          ("/Btree(/", "Not a valid regular expression"),
                          ("worker", "No function matches")):
        expect(page.search(query), answer)


def test_the_keyboard_works_the_graph(page):
    page.open("shop.html")
    page.tab_to("cursor")
    page.press("Down", "Down", "Down", "Down")
    assert re.match(r"load\s+shop \(user\)\s+50.00%, 1,000 ms", page.text("#tip"))
    page.press("Right", "Enter")
    expect([page.share("query"), page.focus()], [100, "cursor"])
    page.press("Backspace")
    expect([page.share("main"), page.share("query"), page.focus()], [100, 22, "cursor"])
    page.press("c")
    expect(page.text("#chosen-name"), "main")
    page.press("Escape", "Tab")
    expect([page.text("#chosen"), page.share("load"), page.focus()], [None, 50, "columns"])


def test_the_keyboard_works_the_table(page):
    page.open("shop.html")
    page.tab_to("columns")
    page.press("Tab", "Tab", "Enter")
    expect([page.names()[:3], page.focus()], [["_start", "main", "load"], "columns"])
    page.tab_to("table")
    page.press("Down", "Down", "Enter")
    expect([page.text("#chosen-name"), page.focus()], ["load", "table"])
    page.press("Tab", "Enter")
    expect([page.text("#chosen-name"), page.focus()], ["main", "callers"])
    page.press("Shift+Tab", "End", "End")
    expect(page.run("document.activeElement.querySelector('.name').textContent"), "step259")


def test_the_keyboard_chooses_the_range(page):
    page.open("shop.html")
    page.tab_to("charts")
    page.press(*["PageUp"] * 5, "Tab", "PageDown", "Left", "Shift+Right")
    expect(page.text("#range"), "1.000 to 1.781 s")
    expect([page.numbers("load"), page.numbers("main")[3]], [None, "761 ms"])
    page.press("Escape")
    expect([page.numbers("load")[3], page.focus()], ["1,000 ms", "charts"])


def test_names_stay_readable_when_narrow(page):
    def is_whole(element):
        return page.run(f"(e => e.scrollWidth <= e.clientWidth + 1)({element})")

    for width in (640, 480):
        page.open("shop.html", width)
        assert is_whole("document.documentElement") and is_whole("$('#functions')")
        assert page.rect("#table .name")["width"] > 280
        expect(page.run("$$('#table .name').filter(e => e.scrollWidth > e.clientWidth).length"), 0)

    page.open("shop.html#range=0-0.8", 480)
    label = f"$$('#labels .name').find(e => e.textContent === '{UNNAMED}')"
    assert not is_whole(f"{label}.firstChild") and is_whole(f"{label}.lastChild")
    expect(page.run(f"{label}.lastChild.textContent"), "+0x7fe0")
    assert lies_within(page.run(f"{label}.lastChild.getBoundingClientRect()"), page.box(UNNAMED))


def test_long_cpp_names_are_shortened(page):
    page.open("shop.html")
    page.point(*centre(page.box(SHORT_NAME)))
    assert "std::vector<int, std::allocator<int> >" in page.text("#tip")
    tail = page.run(f"""$$('#labels .name').find(e => e.textContent === '{SHORT_NAME}')
                        .lastChild.textContent""")
    assert tail.startswith("rebalance("), tail
    page.open("full.html")
    assert not page.numbers(SHORT_NAME) and any("std::vector<int" in n for n in page.names())


def test_the_tooltip_follows_scrolling(page):
    page.open("shop.html")
    x, y = centre(page.box("descend"))[0], centre(page.box("main"))[1]
    page.point(x, y)
    assert page.text("#tip").startswith("main")
    page.wheel(x, y, 200)
    page.wait_for("$('#graph').scrollTop > 100")
    assert page.text("#tip").startswith("descend")


def test_sorting_scrolls_to_the_top(page):
    page.open("shop.html")
    page.wheel(*centre(page.rect("#functions")), 500)
    page.wait_for("$('#functions').scrollTop > 100")
    page.click_at(*centre(page.rect("#columns th")))
    expect(page.run("$('#functions').scrollTop"), 0)


def test_callers_above_a_zoom_have_contrast(page):
    page.open("shop.html")
    expect(page.run("matchMedia('(prefers-color-scheme: dark)').matches"), page.name == "firefox")
    page.zoom("grow")
    ink = list(map(int, re.findall(r"\d+", page.run("getComputedStyle($('#labels div')).color"))))
    for name in ("all", "shop", "_start", "main", "load", "allocate"):
        colour = page.colour(name)
        assert colour[3] == 255 and contrast(colour, ink) >= 4.5, (name, colour)


def test_a_diff_compares_time(page):
    def tint(name):
        red, _, blue, _ = page.colour(name)
        return "red" if red > blue else "blue" if red < blue else "grey"

    page.open("diff.html")
    expect([tint(name) for name in ("load", "query", "steady", "jitter")],
           ["blue", "red", "grey", "grey"])
    expect([(row[-2], row[0]) for row in page.rows()[:4]],
           [("load", "-600 ms"), ("query", "+200 ms"), ("gone", "-40 ms"), ("jitter", "~ +60 ms")])
    page.click("#columns th", "Self change")
    expect([page.names()[:2], page.names()[-2:]], [["query", "jitter"], ["gone", "load"]])
    page.click("#columns th", "Self change")
    expect(page.names()[:2], ["load", "gone"])

    page.select("#compare", "Compare shares")
    expect([tint("jitter"), page.numbers("jitter")[:3]], ["red", ["+9.02%", "37.88%", "46.90%"]])
    page.open("shares.html")
    expect([page.value("#compare"), tint("jitter")], ["shares", "red"])
    page.open("diff.html#before=0-0.5&range=0-0.3")
    expect(page.numbers("load")[:3], ["-200 ms", "500 ms", "300 ms"])


def test_every_process_of_a_crowd_is_there(page):
    page.open("crowd.html")
    expect(page.search("main"), "Matched 100.00%, 1,000 s")
    page.open("crowd.html#thread=pid:20999")
    assert page.run("$('#thread').selectedOptions[0].text").startswith("job49 (20999)")
    expect(page.share("job49"), 100)


def a_crowd_takes_little_memory_and_room(files):
    traces.write_crowd("crowd.txt", files)
    memory, _ = traces.measure_report("-o", "crowd.html", "crowd.txt")
    os.remove("crowd.txt")
    size = os.path.getsize("crowd.html")
    print(f"# {memory} bytes of memory, and {size} in the page")
    assert memory < 100e6 and size < 10e6


def run_in_browser(test, page):
    page.errors.clear()
    page.requests.clear()
    test(page)
    expect(page.errors, [])
    # Firefox has fonts of its own at data: addresses.
    expect([url for url in page.requests if not re.match(r"file:.*\.html\?|data:|about:", url)],
           [])


def write_pages(files):
    traces.write_shop(files)
    traces.write_versions(files)
    traces.write_cut(files)
    traces.write_waits(files)
    traces.report("-o", "waits.html", "waits.txt")
    traces.report("-o", "shop.html", "shop.txt")
    traces.report("-o", "full.html", "--full-names", "shop.txt")
    traces.report("-o", "cut.html", "cut.txt")
    traces.report("-o", "diff.html", "--diff", "before.txt", "after.txt")
    traces.report("-o", "shares.html", "--diff", "--shares", "before.txt", "after.txt")


def main(directory, pattern=""):
    tests = [value for name, value in globals().items()
             if name.startswith("test_") and re.search(pattern, name)]
    results = []

    def attempt(name, function, *arguments):
        try:
            function(*arguments)
            results.append(True)
        except Exception:
            print(re.sub(r"(?m)^", "# ", traceback.format_exc().strip()))
            results.append(False)
        print(f"{'ok' if results[-1] else 'not ok'} {len(results)} {name}", flush=True)

    os.chdir(directory)
    files = traces.build_files()
    write_pages(files)
    crowded = test_every_process_of_a_crowd_is_there in tests
    print(f"TAP version 13\n1..{2 * len(tests) + crowded}")
    if crowded:
        attempt("a_crowd_takes_little_memory_and_room", a_crowd_takes_little_memory_and_room, files)
    for name in ("chromium", "firefox"):
        with Page(name, dark=name == "firefox") as page:
            for test in tests:
                attempt(f"{name}: {test.__name__[5:]}", run_in_browser, test, page)
    return not all(results)


sys.exit(main(*sys.argv[1:]))
