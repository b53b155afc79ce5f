"""Write questions as a new bank for an LMS. `writing` annotates a bank that exists."""

from reread.formats.banks.exporting.moodle import moodle_xml
from reread.formats.banks.exporting.qti import qti_package

__all__ = ["moodle_xml", "qti_package"]
