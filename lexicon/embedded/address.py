"""How clients reach the server."""

import hashlib
import os
import re
from contextlib import suppress
from pathlib import Path
from urllib.parse import quote, urlencode

from lexicon.embedded.cluster import Cluster
from lexicon.embedded.files import make_private

USER = DATABASE = "lexicon"
PORT = 5432

# A socket's path takes 103 bytes on macOS, 14 of them for its name, and libpq splits a host at commas.
_USABLE_HOST = re.compile(r"[A-Za-z0-9_./-]{1,89}")

# libpq takes what a URL leaves out from variables that were set with another server in mind.
_OVERRIDES = {
    "PGHOSTADDR": {"hostaddr": ""},
    "PGOPTIONS": {"options": ""},
    "PGSERVICE": {"hostaddr": "", "options": "", "channel_binding": "disable", "target_session_attrs": "any"},
    "PGCHANNELBINDING": {"channel_binding": "disable"},
    "PGCLIENTENCODING": {"client_encoding": "UTF8"},
    "PGGSSENCMODE": {"gssencmode": "disable"},
    "PGREQUIREAUTH": {"require_auth": "none"},
    "PGREQUIREPEER": {"requirepeer": ""},
    "PGTARGETSESSIONATTRS": {"target_session_attrs": "any"},
}


def url(home: Path | None = None) -> str:
    """The server's URL, as libpq reads it. Starts nothing."""
    parameters = {"host": str(_host(Cluster.at(home))), "port": str(PORT)}
    for variable, override in _OVERRIDES.items():
        if variable in os.environ:
            parameters |= override
    return f"postgresql://{USER}@/{DATABASE}?{urlencode(parameters, safe='/', quote_via=quote)}"


def link(cluster: Cluster) -> None:
    """Make the URL's host lead to the socket. The socket itself stays out of reach of /tmp's cleaners."""
    host = _host(cluster)
    if host != cluster.folder:
        make_private(host.parent)
        with suppress(FileExistsError):
            host.symlink_to(cluster.folder)


def _host(cluster: Cluster) -> Path:
    if _USABLE_HOST.fullmatch(str(cluster.folder)):
        return cluster.folder
    # Not TMPDIR, which may be long itself, and differs between a user's shells.
    return Path(f"/tmp/lexicon-{os.geteuid()}") / hashlib.sha256(bytes(cluster.folder)).hexdigest()[:16]
