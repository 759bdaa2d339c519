"""Using the labelling page as a person would, and the documents that the tests use it on."""

import json
from dataclasses import replace

from corefadapt.data.formats.inline import parse

PHONE = {"viewport": {"width": 390, "height": 760}, "has_touch": True, "is_mobile": True}


def draft(notation, name="story"):
    return replace(parse(notation), name=name, done=False)


KEY = draft(
    "[Nora|n] lent [[her|n] sister|s] [a long ladder|l].\n"
    "[It|l] was wet, and [the sister|s] dropped [it|l].\n"
    "[Tom|t] saw [the girl|s] and [he|t] laughed.\n"
    "[A dog|d] barked until [it|d] was hoarse."
)
# It needs a new mention, a resize, a move, a deletion, a merge, a split and a chain deleted.
WRONG = draft(
    "[Nora|n] lent [her|n] sister [a long|l] ladder.\n"
    "[It|l] was [wet|x], and [the sister|s] dropped [it|l].\n"
    "[Tom|t] [saw] [the girl|g] and [he|n] laughed.\n"
    "[A dog|l] barked until [it|l] was [hoarse|x]."
)


class Tab:
    def __init__(self, context, path):
        self.path, self.page, self.warnings = path, context.new_page(), []
        self.page.on("dialog", self._leave)
        self.page.goto(path.as_uri())

    def _leave(self, dialog):
        self.warnings.append(dialog.type)
        dialog.accept()

    def word(self, text, nth=0):
        return self.page.locator("[data-word]").get_by_text(text, exact=True).nth(nth)

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def press(self, keys):
        """Keys with spaces between them. `KEY*3` is pressed three times."""
        for item in keys.split():
            key, _, times = item.partition("*")
            for _ in range(int(times or 1)):
                self.page.keyboard.press(key)

    def drag(self, source, target):
        source.hover()
        self.page.mouse.down()
        self.page.mouse.move(*centre(target), steps=3)
        self.page.mouse.up()

    def slide(self, handle, word, to_word):
        """Drag a handle with a finger, which Playwright's own touchscreen cannot."""
        (x, y), (_, line), (to_x, to_line) = map(centre, (handle, word, to_word))
        path = [{"x": x, "y": y}], [{"x": to_x, "y": y + to_line - line}], []
        channel = self.page.context.new_cdp_session(self.page)
        for kind, points in zip(("touchStart", "touchMove", "touchEnd"), path, strict=True):
            channel.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
            self.page.wait_for_timeout(200)  # Or it is a fling, which the next tap only stops.

    def rows(self):
        return self.page.locator(".row").all_text_contents()

    def subject(self):
        return self.page.inner_text("#subject").strip("“”")

    def saved(self, how=None):
        """The file that the Save button, or else `how`, downloads."""
        with self.page.expect_download() as download:
            (how or self.button("Save").click)()
        download.value.save_as(path := self.path.with_name(download.value.suggested_filename))
        return path

    def open(self, path):
        with self.page.expect_file_chooser() as chooser:
            self.button("Open").click()
        chooser.value.set_files(path)


def centre(element):
    box = element.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def records(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]
