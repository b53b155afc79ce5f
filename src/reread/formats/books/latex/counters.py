"""LaTeX's counters, which give chapters, theorems and figures their printed numbers."""

import re
from collections.abc import Callable

from reread.formats.books.latex.scanner import Scanner
from reread.formats.markup.tex import list_label

_STYLES = {"\\arabic": "1", "\\value": "1", "\\alph": "a", "\\Alph": "A"}
_STYLES |= {"\\roman": "i", "\\Roman": "I", "\\fnsymbol": "1"}


class Counters:
    """The counters' values. `current` is the number that a label would refer to."""

    def __init__(self, expand: Callable[[str], str], define: Callable[[str, str], None]) -> None:
        self._expand, self._define = expand, define
        self.values: dict[str, int] = {}
        self._within: dict[str, str] = {}
        self._shared: dict[str, str] = {}
        self.is_stepped_by_book = False
        self.current = ("", "")
        """The name of the counter that was last stepped for a label, and its printed number."""

    def new(self, name: str, within: str = "", *, shows_outer: bool = True) -> None:
        """Make a counter that starts again whenever `within` is stepped."""
        self.values.setdefault(name, 0)
        self._within[name] = within
        outer = f"\\the{within}." if within and shows_outer else ""
        self._define(f"\\the{name}", f"{outer}\\arabic{{{name}}}")
        self._define(f"\\theH{name}", f"\\arabic{{{name}}}")  # hyperref's name for it

    def share(self, name: str, other: str) -> None:
        """Let `name` count along with `other`."""
        self._shared[name] = self._shared.get(other, other)
        self._define(f"\\the{name}", f"\\the{other}" if name != other else "")

    def step(self, name: str) -> str:
        """Step a counter for a label, and return its printed number."""
        self._add_one(name)
        number = re.sub(r"\\[a-zA-Z@]+ ?|[{}$^]", "", self._expand(f"\\the{name}")).strip()
        self.current = (name, number)
        return number

    def _add_one(self, name: str) -> None:
        name = self._shared.get(name, name)
        self.values[name] = self.values.get(name, 0) + 1
        waiting, done = [name], {name}
        while waiting:
            outer = waiting.pop()
            inner = [n for n, within in self._within.items() if within == outer and n not in done]
            self.values |= dict.fromkeys(inner, 0)
            done.update(inner)
            waiting += inner

    def run(self, command: str, scanner: Scanner) -> bool:
        """Act on a command if it is about counters, and tell whether it was."""
        if command in _STYLES:
            name = scanner.argument()
            value = self.values.get(self._shared.get(name, name), 0)
            scanner.push(list_label(value, _STYLES[command]))
        elif command == "\\newcounter":
            self.new(scanner.argument(), scanner.optional() or "", shows_outer=False)
        elif command in ("\\numberwithin", "\\counterwithin", "\\counterwithout"):
            scanner.take("*")
            name, within = scanner.argument(), scanner.argument()
            self.new(name, "" if command.endswith("out") else within)
        elif command in ("\\setcounter", "\\addtocounter"):
            name, amount = scanner.argument(), self._expand(scanner.argument()).strip()
            name = self._shared.get(name, name)
            amount = amount.replace("\\maxdimen", "9999")
            if re.fullmatch("-?[0-9]{1,6}", amount):
                start = self.values.get(name, 0) if command == "\\addtocounter" else 0
                self.values[name] = start + int(amount)
        elif command in ("\\stepcounter", "\\refstepcounter"):
            scanner.charge(len(self._within))
            self.is_stepped_by_book = True
            (self.step if "ref" in command else self._add_one)(scanner.argument())
        else:
            return False
        return True
