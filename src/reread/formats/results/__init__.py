"""Quiz results. Each format's module has `read_results(source, ...) -> Results`."""

from reread.formats.format import Format

FORMATS: tuple[Format, ...] = ()
