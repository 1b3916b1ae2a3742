"""The formatting in an OpenDocument file, with all that a style inherits."""

import re
from typing import Any

from engine.sources.readers.office import local_name

Settings = dict[str, str]
"""An element's attributes, or a style's properties, by their local names."""

_LONGEST_CHAIN = 30  # styles may be each other's parents
_POINTS = {"cm": 72 / 2.54, "mm": 72 / 25.4, "in": 72, "pt": 1, "pc": 12, "px": 0.75}


def settings_of(element: Any) -> Settings:
    return {name.rpartition("}")[2]: text for name, text in element.items()}


class Styles:
    def __init__(self, shared: Any, content: Any) -> None:
        """From styles.xml and content.xml. The automatic styles of the first are for headers."""
        self._styles: dict[tuple[str, str], Settings] = {}
        self._resolved: dict[tuple[str, str], Settings] = {}
        self.lists: dict[str, Any] = {}
        self.outline = shared.find("{*}styles/{*}outline-style")
        for style in (*shared.findall("{*}styles/*"), *content.findall("{*}automatic-styles/*")):
            own = settings_of(style)
            if local_name(style) == "style":
                parts = [one for one in style if local_name(one).endswith("-properties")]
                properties = {k: text for part in parts for k, text in settings_of(part).items()}
                self._styles[own.get("family", ""), own.get("name", "")] = properties | own
            elif local_name(style) == "list-style":
                self.lists[own.get("name", "")] = style
        faces = (one for root in (shared, content) for one in root.iterfind("{*}font-face-decls/*"))
        self._fonts = {one["name"]: one.get("font-family", "") for one in map(settings_of, faces)}

    def of(self, element: Any, family: str) -> Settings:
        """Under "names" are those of the style and its parents, such as "Heading 1"."""
        key = (family, settings_of(element).get("style-name", ""))
        if key not in self._resolved:
            found, names = Settings(), [key[1]]
            while names[-1] and len(names) < _LONGEST_CHAIN:
                style = self._styles.get((family, names[-1]), {})
                found = self._with_font(style) | found
                names.append(style.get("parent-style-name", ""))
            self._resolved[key] = found | {"names": "|".join(names).replace("_20_", " ")}
        return self._resolved[key]

    def _with_font(self, style: Settings) -> Settings:
        if name := style.get("font-name"):
            return style | {"font-family": self._fonts.get(name) or name}
        return style


def points(length: str) -> float:
    """0 for one that is missing, or given in percent."""
    found = re.fullmatch(r"(-?[\d.]+)(cm|mm|in|pt|pc|px)", length)
    return float(found[1]) * _POINTS[found[2]] if found else 0
