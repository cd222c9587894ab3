"""Notices what other programs change."""

import threading
from collections.abc import Callable
from pathlib import Path
from types import SimpleNamespace

from garden_tui.project import Project

_QUIET_MS, _LONGEST_MS = 20, 100


class Watcher(threading.Thread):
    """Calls `changed`, from its own thread, with the topics to read: at first, all of them."""

    def __init__(
        self,
        project: Project,
        changed: Callable[[set[str]], object],
        failed: Callable[[str], object],
    ) -> None:
        super().__init__(name="watcher", daemon=True)
        self._project, self._changed, self._failed = project, changed, failed
        self._ended = threading.Event()
        self.is_armed = False

    def stop(self) -> None:
        self._ended.set()
        if self.is_alive():
            self.join(2)

    def run(self) -> None:
        while not self._ended.is_set():
            try:
                self._watch_until_the_folders_change()
            except FileNotFoundError:  # a folder went away between listing and watching
                self._ended.wait(_QUIET_MS / 1000)
            except (OSError, RuntimeError) as error:
                self._failed(f"Changes on disk will not show by themselves: {error}")
                return

    def _watch_until_the_folders_change(self) -> None:
        import watchfiles

        from garden_tui.tui import watched

        self.is_armed, interests = False, watched.interests(self._project)
        folders = interests.folders()

        def must_stop() -> bool:
            """First asked once the watch is on. What changed before that has no event."""
            if not self.is_armed:
                self._changed(set(watched.TOPICS))
                self.is_armed = interests.folders() == folders
            return self._ended.is_set() or not self.is_armed

        for changes in watchfiles.watch(
            *folders,
            watch_filter=None,
            debounce=_LONGEST_MS,
            step=_QUIET_MS,
            stop_event=SimpleNamespace(is_set=must_stop),
            recursive=False,
            ignore_permission_denied=True,
        ):
            paths = {Path(name) for _, name in changes}
            if topics := interests.topics(paths):
                self._changed(topics)
            if topics and not all(map(_is_plain_file, paths)):
                interests = watched.interests(self._project)
                deleted = {Path(name) for kind, name in changes if kind.name == "deleted"}
                if deleted & folders or interests.folders() != folders:
                    return


def _is_plain_file(path: Path) -> bool:
    """A saved agent or expert changes nothing about what to watch."""
    return path.suffix in (".md", ".yaml") and not path.is_symlink() and not path.is_dir()
