# SPDX-License-Identifier: GPL-2.0
"""What a user sees of the report in a browser, and does to it."""
import json
import os

from browser import Browser

SHOWN = "(e => e.getBoundingClientRect().toJSON())"


def expect(got, wanted):
    assert got == wanted, f"got {got!r}, wanted {wanted!r}"


def centre(rect):
    return rect["x"] + rect["width"] / 2, rect["y"] + rect["height"] / 2


def lies_within(inner, outer):
    return all(inner[edge] >= outer[edge] - 1 for edge in ("left", "top")) and \
        all(inner[edge] <= outer[edge] + 1 for edge in ("right", "bottom"))


def contrast(*colours):
    """As WCAG defines it."""
    def luminance(colour):
        parts = [c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055)**2.4
                 for c in (value / 255 for value in colour[:3])]
        return 0.2126 * parts[0] + 0.7152 * parts[1] + 0.0722 * parts[2]

    dark, light = sorted(map(luminance, colours))
    return (light + 0.05) / (dark + 0.05)


class Page(Browser):
    width = None

    def open(self, file, width=1300):
        if width != self.width:
            self.resize(width, 900)
            self.width = width
        # With a new query, the file is loaded even if it is open.
        file, mark, fragment = file.partition("#")
        self.visit(f"file://{os.getcwd()}/{file}?{self.serial}{mark}{fragment}")

    def reload(self):
        """The page puts off a change of its address by up to 100 ms. Timers run in order."""
        self.run("new Promise(done => setTimeout(done, 100))")
        super().reload()

    def text(self, selector):
        """Of an element that is shown; else None."""
        return self.run(f"(e => e.getClientRects().length ? e.innerText : null)($('{selector}'))")

    def texts(self, selector):
        return self.run(f"$$('{selector}').map(e => e.textContent)")

    def value(self, selector):
        return self.run(f"$('{selector}').value")

    def rect(self, selector):
        return self.run(f"{SHOWN}($('{selector}'))")

    def click_at(self, x, y):
        self.drag((x, y), (x, y))

    def click(self, selector, text=""):
        """The first such element with the text in it."""
        self.click_at(*centre(self.run(f"""(e => (e.scrollIntoView({{block: 'nearest'}}),
            {SHOWN}(e)))($$('{selector}').find(e => e.textContent.includes({json.dumps(text)})))
            """)))

    def select(self, selector, text):
        """Chooses from a menu by the keyboard: its list is not a part of the page."""
        options = self.texts(f"{selector} option")
        wanted = next(i for i, option in enumerate(options) if option.startswith(text))
        steps = wanted - self.run(f"($('{selector}').focus(), $('{selector}').selectedIndex)")
        self.press(*["Down" if steps > 0 else "Up"] * abs(steps))

    def search(self, query):
        self.click("#search")
        self.press("Escape", *query)
        return self.text("#matched")

    def box(self, name):
        """The widest box of that name that is in view, or None."""
        graph = self.rect("#graph")
        boxes = self.run(f"""$$('#labels > div').filter(e => e.textContent === {json.dumps(name)})
                             .map({SHOWN})""")
        return max((box for box in boxes if lies_within(box, graph)),
                   key=lambda box: box["width"], default=None)

    def share(self, name):
        """Of the graph's width, in whole percent."""
        box = self.box(name)
        return box and round(100 * (box["width"] + 0.5) / self.rect("#rows")["width"])

    def zoom(self, name):
        self.click_at(*centre(self.box(name)))

    def pixel(self, selector, x, y):
        """Red, green, blue and alpha of a canvas, at a place in the window."""
        origin = self.rect(selector)
        return self.run(f"""[...$('{selector}').getContext('2d')
                            .getImageData({x - origin["x"]}, {y - origin["y"]}, 1, 1).data]""")

    def colour(self, name):
        return self.pixel("#boxes", *centre(self.box(name)))

    def rows(self, selector="#table tr"):
        """Each row's cells; of a function's cell, only its name."""
        return self.run(f"""$$('{selector}').map(row => [...row.cells].map(
                            cell => (cell.querySelector('.name') || cell).textContent))""")

    def names(self):
        return self.texts("#table .name")

    def numbers(self, name):
        """Those of a function's row, which may take scrolling to find; or None."""
        rows = []
        while len(more := self.rows()) > len(rows):
            rows = more
            if found := [row[:-2] for row in rows if row[-2] == name]:
                return found[0]
            self.run("$('#table').lastChild.scrollIntoView({block: 'nearest'})")
            self.settle()
        return None

    def focus(self):
        """The ID of what has the focus, or of the nearest element around it that has one."""
        return self.run("(document.activeElement.closest('[id]') || {id: null}).id")

    def tab_to(self, wanted):
        for _ in range(40):
            self.press("Tab")
            if self.focus() == wanted:
                return
        raise AssertionError(f"Tab does not reach {wanted}")

    def on_chart(self, share, height=0.5):
        plot = self.rect(".plot")
        return plot["x"] + share * plot["width"], plot["bottom"] - height * plot["height"]

    def view(self):
        """All that an address has to bring back."""
        return self.run("""[$$('input, select, output').map(e => [e.value, e.checked]),
            $$('#labels > div').map(e => [e.textContent, e.style.width]),
            $$('#columns, #table tr, #series').map(e => [e.textContent, e.ariaSelected])]""")
