"""The formatting in an OpenDocument file, with all that a style inherits."""

import re
from collections.abc import Iterable
from typing import Any

from engine.sources.readers.office import local_name

Settings = dict[str, str]
"""An element's attributes, or a style's properties, by their local names."""

_LONGEST_CHAIN = 30  # styles may be each other's parents
_SHIFT = re.compile(r"(?P<up>super|0*[1-9])|(?P<down>sub|-0*[1-9])|")
_SPACES = {"line-break": "\n", "s": " ", "tab": "\t"}
_MOST_SPACES = 100
_POINTS = {"cm": 72 / 2.54, "mm": 72 / 25.4, "in": 72, "pt": 1, "pc": 12, "px": 0.75}


def settings_of(element: Any) -> Settings:
    return {name.rpartition("}")[2]: text for name, text in element.items()}


class Styles:
    def __init__(self) -> None:
        self._styles: dict[tuple[str, str], Settings] = {}
        self._resolved: dict[tuple[str, str], Settings] = {}
        self._fonts: dict[str, str] = {}
        self.lists: dict[str, Any] = {}
        self.outline: Any = None

    def add(self, elements: Iterable[Any]) -> None:
        for element in elements:
            own = settings_of(element)
            name = own.get("name", "")
            match local_name(element):
                case "style" | "default-style":
                    parts = [one for one in element if local_name(one).endswith("-properties")]
                    properties = {k: v for part in parts for k, v in settings_of(part).items()}
                    if element.find("{*}map") is not None:
                        properties["is-conditional"] = "true"
                    self._styles[own.get("family", ""), name] = properties | own
                case "font-face":
                    self._fonts[name] = own.get("font-family", "")
                case "list-style":
                    self.lists[name] = element
                case "outline-style":
                    self.outline = element

    def of(self, element: Any, family: str) -> Settings:
        return self.named(settings_of(element).get("style-name", ""), family)

    def named(self, name: str, family: str) -> Settings:
        """Under "names" are those of the style and its parents, such as "Heading 1"."""
        key = (family, name)
        if key not in self._resolved:
            found, names = Settings(), [key[1]]
            while names[-1] and len(names) < _LONGEST_CHAIN:
                style = self._styles.get((family, names[-1]), {})
                found = self._with_font(style) | found
                names.append(style.get("parent-style-name", ""))
            if size := self._styles.get((family, ""), {}).get("font-size"):  # the default
                found.setdefault("font-size", size)
            self._resolved[key] = found | {"names": "|".join(names).replace("_20_", " ")}
        return self._resolved[key]

    def _with_font(self, style: Settings) -> Settings:
        if name := style.get("font-name"):
            return style | {"font-family": self._fonts.get(name) or name}
        return style


def is_bold(style: Settings) -> bool:
    return style.get("font-weight") in ("bold", "600", "700", "800", "900")


def colour_of(style: Settings) -> str:
    """An automatic one is whichever shows on the background."""
    return "" if style.get("use-window-font-color") == "true" else style.get("color", "")


def is_struck(style: Settings) -> bool:
    lines = [style.get(f"text-line-through-{part}") for part in ("style", "type")]
    return any(lines) and "none" not in lines


def shift_of(style: Settings) -> int:
    """As that of a `Run`."""
    moved = _SHIFT.match(style.get("text-position", ""))
    return {"up": 1, "down": -1}.get(moved.lastgroup or "", 0) if moved else 0


def space_of(element: Any) -> str:
    """Empty unless it stands for spaces, a tab or a line's end."""
    space = _SPACES.get(local_name(element), "")
    return space and space * min(int(settings_of(element).get("c", 1)), _MOST_SPACES)


def points(length: str) -> float:
    """0 for one that is missing, or given in percent."""
    found = re.fullmatch(r"(-?[\d.]+)(cm|mm|in|pt|pc|px)", length)
    return float(found[1]) * _POINTS[found[2]] if found else 0
