"""Confine a process, and all that it starts, with Linux's Landlock and seccomp. Neither needs privileges.

Landlock decides which files can be opened. A seccomp filter refuses what Landlock doesn't cover on every
kernel that has it: sockets, changes to a file's mode or times, and leaving the process group.
"""

import ctypes
import os
import platform
import signal
import site
import socket
import struct
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

import helpers
from helpers import setting

CREATE_RULESET, ADD_RULE, RESTRICT_SELF = 444, 445, 446
EXECUTE, WRITE_FILE, READ_FILE, READ_DIR, MAKE_DEVICE = 1, 2, 4, 8, 1 << 6 | 1 << 11
FILE_RIGHTS = {1: 13, 2: 14, 3: 15, 4: 15, 5: 16, 9: 17}  # how many there are, from each Landlock version on
SCOPES, SCOPES_SINCE = 0b11, 6  # no signal and no abstract socket reaches outside
PR_SET_PDEATHSIG, PR_SET_SECCOMP, PR_SET_CHILD_SUBREAPER, PR_SET_NO_NEW_PRIVS = 1, 22, 36, 38
MAX_FILE_WRITTEN = 500 * 10**6

SYSTEM = """/bin /lib /lib64 /usr/bin /usr/lib /usr/lib64 /usr/local/lib /usr/share/fonts /usr/share/zoneinfo
    /etc/ld.so.cache /etc/localtime /etc/mime.types /etc/fonts /dev/urandom /dev/zero /proc/self /proc/cpuinfo
    /proc/meminfo /proc/stat /sys/devices/system/cpu /sys/fs/cgroup"""

# Each call's number on x86_64 and on aarch64, or None where there is no such call.
ARCHITECTURES = {"x86_64": (0, 0xC000003E), "aarch64": (1, 0xC00000B7)}
CAPSET, PRLIMIT, SOCKETPAIR = (126, 91), (302, 261), (53, 199)
REFUSED = {
    "socket": (41, 198), "io_uring_setup": (425, 425), "truncate": (76, 45),
    "add_key": (248, 217), "request_key": (249, 218), "keyctl": (250, 219),
    "shmget": (29, 194), "shmat": (30, 196), "semget": (64, 190), "msgget": (68, 186), "mq_open": (240, 180),
    "setpriority": (141, 140), "sched_setscheduler": (144, 119), "sched_setattr": (314, 274),
}  # fmt: skip
SIGNALS = {"kill": (62, 129), "tkill": (200, 130), "tgkill": (234, 131), "pidfd_send_signal": (424, 424),
           "rt_sigqueueinfo": (129, 138), "rt_tgsigqueueinfo": (297, 240)}  # fmt: skip
# These report success and do nothing, since honest code, such as shutil.copy, calls them in passing.
IGNORED = {
    "setsid": (112, 157), "setpgid": (109, 154),
    "chmod": (90, None), "fchmod": (91, 52), "fchmodat": (268, 53), "fchmodat2": (452, 452),
    "chown": (92, None), "fchown": (93, 55), "lchown": (94, None), "fchownat": (260, 54),
    "utime": (132, None), "utimes": (235, None), "futimesat": (261, None), "utimensat": (280, 88),
    "setxattr": (188, 5), "lsetxattr": (189, 6), "fsetxattr": (190, 7), "setxattrat": (463, 463),
    "removexattr": (197, 14), "lremovexattr": (198, 15), "fremovexattr": (199, 16),
    "removexattrat": (466, 466),
}  # fmt: skip


def _call(function: str, *arguments: int | bytes | None) -> int:
    words = [ctypes.c_long(word) if isinstance(word, int) else word for word in arguments]
    result = getattr(ctypes.CDLL(None, use_errno=True), function)(*words)
    if result < 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
    return result


def landlock_version() -> int:
    """0 where students' code can't be isolated."""
    if sys.platform != "linux" or platform.machine() not in ARCHITECTURES or sys.maxsize < 2**32:
        return 0
    try:
        return _call("syscall", CREATE_RULESET, None, 0, 1)
    except OSError:
        return 0


def key_modules() -> list[Path]:
    """The modules that only hidden tests may import."""
    return sorted(path for path in setting.CHECKS.glob(setting.SECRET) if path.suffix == ".py")


def readable(private: Iterable[str]) -> list[tuple[str, int]]:
    """What may be read, and how: Python, its libraries, `helpers` and the data, but nothing `private`."""
    libraries = [Path(folder) for folder in site.getsitepackages([sys.prefix, sys.base_prefix])]
    libraries += [Path(folder) for folder in sys.path if folder.endswith("-packages")]
    secrets = [setting.SOLUTIONS, setting.ROOT, *map(Path, private)]
    packages = {Path(helpers.__file__).parent, *(library / "helpers" for library in libraries)}
    secrets += [package / "bundled" / "solutions" for package in packages]
    for folder in (*packages, setting.CHECKS, setting.DATASETS):
        secrets += folder.rglob(setting.SECRET)
    wanted = [
        Path(helpers.__file__).parent,
        setting.CHECKS,
        setting.DATASETS,
        *libraries,
        *map(Path, SYSTEM.split()),
    ]
    for prefix in (sys.prefix, sys.base_prefix):
        wanted += [Path(prefix, name) for name in ("bin", "lib", "lib64", "share/zoneinfo", "pyvenv.cfg")]
    hidden = {secret.resolve() for secret in secrets if secret.exists()}
    above = {folder for secret in hidden for folder in secret.parents}

    def around_secrets(path: Path) -> Iterator[tuple[str, int]]:
        # Landlock can't deny part of a folder that it allows, so the folder's other parts are each allowed.
        if path in hidden or path.is_symlink():
            return
        if path in above:
            yield str(path), READ_DIR
            for inner in path.iterdir():
                yield from around_secrets(inner)
        else:
            yield str(path), READ_FILE | EXECUTE | (READ_DIR if path.is_dir() else 0)

    return [
        rule for path in {path.resolve() for path in wanted if path.exists()} for rule in around_secrets(path)
    ]


def confine(scratch: Path, private: Iterable[str]) -> None:
    """From now on this process can write only in `scratch`, and read only that and `readable(private)`."""
    import resource

    version = landlock_version()
    everything = (1 << max(count for since, count in FILE_RIGHTS.items() if since <= max(version, 1))) - 1
    handled = struct.pack("QQQ", everything, 0, SCOPES if version >= SCOPES_SINCE else 0)
    ruleset = _call("syscall", CREATE_RULESET, handled, len(handled), 0)
    writable = [(str(scratch), everything & ~MAKE_DEVICE), (os.devnull, READ_FILE | WRITE_FILE)]
    for path, rights in readable(private) + writable:
        try:
            handle = os.open(path, os.O_PATH)
        except FileNotFoundError:  # Python's own bytecode files come and go
            continue
        _call("syscall", ADD_RULE, ruleset, 1, struct.pack("=Qi", rights, handle), 0)
        os.close(handle)
    resource.setrlimit(resource.RLIMIT_FSIZE, (MAX_FILE_WRITTEN, MAX_FILE_WRITTEN))
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    _call("prctl", PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)
    _call("syscall", RESTRICT_SELF, ruleset, 0)
    os.close(ruleset)

    column, architecture = ARCHITECTURES[platform.machine()]
    if os.geteuid() == 0:  # as in a container: keep only the right to open other users' files
        header = ctypes.create_string_buffer(struct.pack("Ii", 0x20080522, 0))
        kept = ctypes.create_string_buffer(24)
        _call("syscall", CAPSET[column] - 1, ctypes.addressof(header), ctypes.addressof(kept))  # capget
        override = struct.unpack_from("I", kept)[0] & 0b10
        _call(
            "syscall",
            CAPSET[column],
            ctypes.addressof(header),
            struct.pack("6I", override, override, *[0] * 4),
        )
    program = _filter(column, architecture, REFUSED if version >= SCOPES_SINCE else REFUSED | SIGNALS)
    code = ctypes.create_string_buffer(b"".join(struct.pack("HBBI", *line) for line in program))
    _call("prctl", PR_SET_SECCOMP, 2, struct.pack("HP", len(program), ctypes.addressof(code)), 0, 0)
    _call("prctl", PR_SET_PDEATHSIG, signal.SIGKILL, 0, 0, 0)
    _call("prctl", PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)  # so that orphans count against the limits


def _filter(column: int, architecture: int, refused: dict) -> list[tuple[int, int, int, int]]:
    """A BPF program. Each line is: operation, lines to skip if true, lines to skip if false, operand."""
    load, equals, at_least, mask, answer = 0x20, 0x15, 0x35, 0x54, 0x06
    allow, pretend, refuse = (answer, 0, 0, 0x7FFF0000), (answer, 0, 0, 0x50000), (answer, 0, 0, 0x50001)
    program = [(load, 0, 0, 4), (equals, 1, 0, architecture), refuse]
    program += [(load, 0, 0, 0), (at_least, 0, 1, 0x40000000), refuse]  # x32 numbers the calls otherwise
    for calls, verdict in ((refused, refuse), (IGNORED, pretend)):
        for numbers in calls.values():
            if (number := numbers[column]) is not None:
                program += [(equals, 0, 1, number), verdict]
    # asyncio needs a pair of stream sockets. One of a datagram pair could send to any address.
    program += [(equals, 0, 5, SOCKETPAIR[column]), (load, 0, 0, 24), (mask, 0, 0, 0xF)]
    program += [(equals, 0, 1, socket.SOCK_STREAM), allow, refuse]
    # prlimit is allowed only on oneself: its first argument must be 0.
    return [*program, (equals, 0, 3, PRLIMIT[column]), (load, 0, 0, 16), (equals, 1, 0, 0), refuse, allow]
