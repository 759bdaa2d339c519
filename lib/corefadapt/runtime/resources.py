"""Where the book's sources, the bundled data and the caches are, in a checkout or in a wheel."""

import atexit
import os
import shutil
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

from platformdirs import user_cache_dir

# The package imports this module first, so any other is read after this moment.
STARTED = time.time()
PACKAGE = Path(__file__).resolve().parents[1]
_BUNDLE = PACKAGE / "_bundle"

ROOT = _BUNDLE if _BUNDLE.is_dir() else PACKAGE.parents[1]
DATA = ROOT / "data"
BOOK_VARIABLE = "COREFADAPT_BOOK"


def book_root() -> Path:
    """The folder with the notebooks and the published results of the book that is being run."""
    return Path(os.environ.get(BOOK_VARIABLE) or ROOT)


def cache_dir() -> Path:
    """The folder that holds computed results (`computed/`) and downloads (`corpora/`)."""
    return Path(os.environ.get("COREFADAPT_CACHE") or user_cache_dir("corefadapt")).expanduser()


def place_compiled_code() -> None:
    """In a read-only install, give numba a folder: with no home either, it refuses to import."""
    if os.environ.get("NUMBA_CACHE_DIR") or os.access(PACKAGE, os.W_OK):
        return
    folder = cache_dir().absolute() / "compiled"
    with suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
    if not os.access(folder, os.W_OK):
        folder = Path(tempfile.mkdtemp(prefix="corefadapt-"))
        atexit.register(shutil.rmtree, folder, ignore_errors=True)
    os.environ["NUMBA_CACHE_DIR"] = str(folder)
    if numba := sys.modules.get("numba"):
        numba.config.reload_config()
