"""Ending a process whose parent was killed, and so could not end it."""

import os
import threading
import time


def exit_with(parent: int, *ignored: object) -> None:
    """From now on, end this process within a second of its parent."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(1)
        os._exit(1)

    if os.name == "posix":
        threading.Thread(target=watch, daemon=True).start()
