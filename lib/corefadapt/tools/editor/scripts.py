"""The page's JavaScript modules, carried inside it so that nothing is built or fetched."""

import json
import re
from importlib.resources import files
from urllib.parse import quote

_RELATIVE_IMPORT = re.compile(r'from "\.(?:\./(\w+))?/(\w+\.mjs)"')


def scripts() -> str:
    """An import map with each module as a data address, and the script that starts them."""
    imports = {}
    for folder in "model", "view":
        for file in sorted((files(__package__) / folder).iterdir(), key=lambda file: file.name):
            if file.name.endswith(".mjs"):
                code = _importing_by_name(file.read_text(encoding="utf-8"), folder)
                name = f"{folder}/{file.name}"
                imports[name] = "data:text/javascript," + quote(f"{code}//# sourceURL={name}")
    return (
        f'<script type="importmap">{json.dumps({"imports": imports})}</script>\n'
        '<script type="module">import "view/main.mjs";</script>'
    )


def _importing_by_name(code: str, folder: str) -> str:
    """Nothing is relative to a data address."""
    return _RELATIVE_IMPORT.sub(lambda found: f'from "{found[1] or folder}/{found[2]}"', code)
