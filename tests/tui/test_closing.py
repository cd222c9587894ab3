import asyncio

from support.screen import settle

from garden_tui.tui.app import GardenApp


def test_a_job_that_ends_as_the_screen_closes_is_not_heard(project):
    project.commit("start", {"README.md": "shop\n"})
    heard = []

    async def use():
        app = GardenApp(project.open())
        async with app.run_test() as pilot:
            await settle(pilot)
            await app._run_posted(lambda: heard.append("open"))
        await app._run_posted(lambda: heard.append("closed"))

    asyncio.run(use())
    assert heard == ["open"]
