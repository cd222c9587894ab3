"""Drives the real app with key presses, from a test that is not async."""

import asyncio
import time
from contextlib import contextmanager

from garden_tui.tui.app import GardenApp

PATIENCE = 30
"""Seconds until a wait counts as a hang. No test measures speed."""


async def until(pilot, condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline, f"it never happened:\n{text_of(pilot.app)}"
        await asyncio.sleep(0.01)


async def settle(pilot):
    """Wait until every pane has loaded and no worker is busy."""
    workbench, jobs = pilot.app.workbench, pilot.app.session.jobs
    await until(pilot, lambda: workbench.watcher)
    for _ in range(2):
        await until(pilot, lambda: workbench.watcher.is_armed and not jobs.is_busy())
        await until(pilot, lambda: not pilot.app.session.reader.colouring)
        await pilot.pause(0.005)


def text_of(app):
    return "\n".join(strip.text for strip in app.screen._compositor.render_strips())


class Screen:
    def __init__(self, pilot, run):
        self.pilot, self.app, self._run = pilot, pilot.app, run

    def press(self, *keys):
        for key in keys:
            self._run(self.pilot.press(key))
            self._run(settle(self.pilot))

    def type(self, text):
        self.type_ahead(*("space" if character == " " else character for character in text))

    def type_ahead(self, *keys):
        """All at once, as a terminal delivers a burst of keys."""
        from textual.events import Key

        async def burst():
            for key in keys:
                self.app.post_message(Key(key, " " if key == "space" else None))
            await self.pilot.pause()
            await settle(self.pilot)

        self._run(burst())

    def click(self, selector, x, y):
        self._run(self.pilot.click(selector, (x, y)))
        self._run(settle(self.pilot))

    def resize(self, width, height):
        self._run(self.pilot.resize_terminal(width, height))
        self._run(settle(self.pilot))

    def go_to(self, text):
        """Filter the pane down to the row with this text, and then clear the filter."""
        self.type(f"/{text}")
        self.press("escape")

    def wait_for(self, text, present=True):
        self._run(until(self.pilot, lambda: (text in self.text) == present))
        self._run(settle(self.pilot))

    @property
    def text(self):
        return text_of(self.app)

    @property
    def cursor(self):
        """The row under the cursor."""
        row = self.app.workbench.active.tree.row
        return " ".join("".join(text for text, _ in (*row.left, (" ", ""), *row.right)).split())

    @property
    def message(self):
        return self.app.session.footer.message[0]


@contextmanager
def opened(project, size=(160, 48), **switches):
    """The app runs only while the test waits for it, which every method of `Screen` does.

    `switches` are those of `GardenApp`. They are off here, since each costs a second or so.
    """

    async def drive(requests, ready):
        async with GardenApp(project, **switches).run_test(size=size) as pilot:
            await settle(pilot)
            ready.set_result(pilot)
            while request := await requests.get():
                work, answer = request
                await asyncio.wait([task := asyncio.ensure_future(work)])
                answer.set_result(task)

    with asyncio.Runner() as runner:
        loop = runner.get_loop()
        requests, ready = asyncio.Queue(), loop.create_future()
        driver = loop.create_task(drive(requests, ready))

        def wait(future):
            loop.run_until_complete(asyncio.wait([driver, future], return_when="FIRST_COMPLETED"))
            return future.result() if future.done() else driver.result()

        def run(work):
            requests.put_nowait((work, answer := loop.create_future()))
            return wait(answer).result()

        try:
            yield Screen(wait(ready), run)
        finally:
            requests.put_nowait(None)
            loop.run_until_complete(driver)
