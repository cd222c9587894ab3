"""Notices what other programs change."""

import threading
from collections.abc import Callable
from pathlib import Path

from garden_tui.workbench.bench import Workbench

_QUIET_MS, _LONGEST_MS, _HEARTBEAT_MS = 20, 100, 250


class Watcher(threading.Thread):
    """Calls `changed`, from its own thread, with the topics to read again."""

    def __init__(
        self,
        bench: Workbench,
        changed: Callable[[set[str]], object],
        failed: Callable[[str], object],
    ) -> None:
        super().__init__(name="watcher", daemon=True)
        self._bench, self._changed, self._failed = bench, changed, failed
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

        from garden_tui.workbench import watching

        self.is_armed, interests = False, watching.interests(self._bench)
        folders = interests.folders()
        for changes in watchfiles.watch(
            *folders,
            watch_filter=None,
            debounce=_LONGEST_MS,
            step=_QUIET_MS,
            stop_event=self._ended,
            rust_timeout=_HEARTBEAT_MS,
            yield_on_timeout=True,
            recursive=False,
            ignore_permission_denied=True,
        ):
            paths = {Path(name) for _, name in changes}
            # What changed before the watch began has no event, so at first everything is read.
            topics = interests.topics(paths) if self.is_armed else set(watching.TOPICS)
            if topics:
                self._changed(topics)
            was_replaced = any(
                c == watchfiles.Change.deleted and Path(n) in folders for c, n in changes
            )
            if not self.is_armed or (topics and not all(map(_is_plain_file, paths))):
                interests = watching.interests(self._bench)
                if was_replaced or interests.folders() != folders:
                    return
            self.is_armed = True


def _is_plain_file(path: Path) -> bool:
    """A saved agent or expert changes nothing about what to watch."""
    return path.suffix in (".md", ".yaml") and not path.is_symlink() and not path.is_dir()
