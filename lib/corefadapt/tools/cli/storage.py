"""`corefadapt cache`."""

from argparse import Namespace

from corefadapt.runtime.cache import cache_dir, clear, size, size_limit


def cache(options: Namespace) -> None:
    """Print what the cache holds, or remove its computed results."""
    held = size()
    if options.action == "clear":
        clear()
        print(f"Removed {(held - size()) / 1e6:,.1f} MB of computed results from {cache_dir()}")
    else:
        print(cache_dir())
        print(f"computed results    {held / 1e6:,.1f} MB, of at most {size_limit() / 1e6:,.0f}")
        print(f"downloaded corpora  {size('corpora') / 1e6:,.1f} MB")
