"""`corefadapt cache`."""

from argparse import Namespace

from corefadapt.runtime.cache import cache_dir, size, size_limit, trim


def cache(options: Namespace) -> None:
    """Print what the cache holds, or remove its computed results."""
    held = size()
    if options.action == "clear":
        trim(0)
        print(f"Removed {(held - size()) / 1e6:,.1f} MB of computed results from {cache_dir()}")
        return
    downloads = [path for path in (cache_dir() / "corpora").rglob("*") if path.is_file()]
    print(cache_dir())
    print(f"computed results    {held / 1e6:,.1f} MB, of at most {size_limit() / 1e6:,.0f}")
    print(f"downloaded corpora  {sum(path.stat().st_size for path in downloads) / 1e6:,.1f} MB")
