"""The PostgreSQL server that Lexicon installs and runs for a user who names no other."""

from lexicon.embedded.address import url
from lexicon.embedded.cluster import home
from lexicon.embedded.server import Status, lacks_programs, start, status, stop, upgrade

__all__ = ["Status", "home", "lacks_programs", "start", "status", "stop", "upgrade", "url"]
