"""A program: `launch JOB` runs one of PostgreSQL's programs, which refuse root, under a fit identity.

It is a process of its own because a client with threads can neither fork safely nor enter a namespace,
and it imports only the standard library.
"""

import ctypes
import json
import os
import pwd
import sys
from pathlib import Path

_CLONE_NEWUSER = 0x10000000
_PR_SET_SECUREBITS, _SECBIT_NO_SETUID_FIXUP = 28, 4
_PR_CAP_AMBIENT, _PR_CAP_AMBIENT_RAISE = 47, 2
_CAPABILITY_VERSION, _CAP_DAC_OVERRIDE = 0x20080522, 1


def _libc(function: str, *arguments: object) -> None:
    words = [ctypes.c_ulong(value) if isinstance(value, int) else value for value in arguments]
    if getattr(ctypes.CDLL(None, use_errno=True), function)(*words):
        raise OSError(f"{function}: {os.strerror(ctypes.get_errno())}")


def _enter_namespace(account: pwd.struct_passwd) -> None:
    """Look like the account from the inside, and stay who we are to the rest of the system."""
    user, group = os.geteuid(), os.getegid()
    _libc("unshare", _CLONE_NEWUSER)
    Path("/proc/self/setgroups").write_text("deny")
    Path("/proc/self/uid_map").write_text(f"{account.pw_uid} {user} 1")
    Path("/proc/self/gid_map").write_text(f"{account.pw_gid} {group} 1")


def _namespace_serves(account: pwd.struct_passwd, needed: list[Path]) -> bool:
    """Try in a child: there is no way back out, and inside, root's rights over others' files are gone."""
    child = os.fork()
    if not child:
        try:
            _enter_namespace(account)
            os._exit(not all(os.access(path, os.R_OK) for path in needed))
        finally:
            os._exit(1)
    return os.waitpid(child, 0)[1] == 0


def _become(account: pwd.struct_passwd, data: Path) -> None:
    """Become the account, keeping of root's powers only its access to files.

    The programs, the cluster and the client's packages are commonly under a home that is closed to the
    account, and that home's mode is not ours to change.
    """
    if data.stat().st_uid != account.pw_uid:
        for path in [*data.rglob("*"), data]:
            os.lchown(path, account.pw_uid, account.pw_gid)
    # Without this bit, setuid drops the capability, and access() ignores it.
    _libc("prctl", _PR_SET_SECUREBITS, _SECBIT_NO_SETUID_FIXUP, 0, 0, 0)
    os.setgroups([])
    os.setgid(account.pw_gid)
    os.setuid(account.pw_uid)
    kept = 1 << _CAP_DAC_OVERRIDE
    _libc("capset", (ctypes.c_uint32 * 2)(_CAPABILITY_VERSION, 0), (ctypes.c_uint32 * 6)(kept, kept, kept))
    _libc("prctl", _PR_CAP_AMBIENT, _PR_CAP_AMBIENT_RAISE, _CAP_DAC_OVERRIDE, 0, 0)


def _leave_root(data: Path, program: Path, environment: dict[str, str]) -> None:
    if sys.platform != "linux":
        raise OSError("only Linux can run it for root")
    account = pwd.getpwnam("nobody")
    if data.stat().st_uid == 0 and _namespace_serves(account, [data, program, Path(__file__)]):
        _enter_namespace(account)
    else:
        _become(account, data)
        # Root must not later load code from cache files that belong to the account.
        environment |= {"PYTHONDONTWRITEBYTECODE": "1", "NUMBA_CACHE_DIR": str(data.parent / "numba")}


def _is_named() -> bool:
    try:
        pwd.getpwuid(os.geteuid())
    except KeyError:
        return False
    return True


def _launch(command: list[str], data: str, environment: dict[str, str], detach: bool) -> None:
    try:
        if os.geteuid() == 0:
            _leave_root(Path(data), Path(command[0]), environment)
        elif not detach and not _is_named():  # initdb wants a name, which a container's user may lack
            _enter_namespace(pwd.getpwnam("nobody"))
    except (OSError, KeyError) as error:
        sys.exit(f"PostgreSQL needs an ordinary user account ({error}). Run Lexicon under one.")
    if detach and os.fork():
        return
    os.execve(command[0], command, environment)


if __name__ == "__main__":
    _launch(**json.loads(sys.argv[1]))
