"""List the files in a download: a zip or a folder, and the zips inside it. Its names never become paths."""

import lzma
import shutil
import tempfile
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import lru_cache, partial
from pathlib import Path, PureWindowsPath

from course.terminal import Refusal

MAX_ENTRIES = 100_000
MAX_UNPACKED = 20 * 10**9
MAX_FILE = 100 * 10**6
MAX_NESTING = 4
LITTER = {"__MACOSX", ".ipynb_checkpoints", ".virtual_documents", "__pycache__", ".git", ".venv"}
LITTER |= {".DS_Store", "Thumbs.db", "desktop.ini"}
# RuntimeError is how zipfile reports a password or an unknown compression.
DAMAGE = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, OSError, RuntimeError, ValueError)


class Unreadable(Exception):
    """Why a file can't be used, in words that follow its name."""


@dataclass(frozen=True)
class Entry:
    """One file. A zip that holds it is one of the `parts` of its path, like a folder."""

    parts: tuple[str, ...]
    saved: datetime = datetime.min
    size: int = 0
    load: Callable[[], bytes] = bytes
    fault: str = ""

    @property
    def path(self) -> str:
        return "/".join(self.parts)

    @property
    def litter(self) -> bool:
        return _litter(self.parts)

    def read(self) -> bytes:
        if self.fault:
            raise Unreadable(self.fault)
        if self.size > MAX_FILE:
            raise Unreadable(f"is larger than {MAX_FILE // 10**6} MB")
        try:
            return self.load()
        except DAMAGE as error:
            raise Unreadable(f"can't be read ({error})") from error


@dataclass
class _Allowance:
    entries: int = 0
    unpacked: int = 0

    def spend(self, members: list[zipfile.ZipInfo]) -> None:
        self.entries += len(members)
        self.unpacked += sum(member.file_size for member in members)
        if self.entries > MAX_ENTRIES:
            raise Unreadable(f"has more than {MAX_ENTRIES:,} entries")
        if self.unpacked > MAX_UNPACKED:
            raise Unreadable(f"unpacks to more than {MAX_UNPACKED // 10**9} GB")


@contextmanager
def entries(download: Path) -> Iterator[list[Entry]]:
    """Every file in `download`. They can be read, one at a time, until the block ends."""
    if not download.exists():
        raise Refusal(f"{download} doesn't exist. Give the zip from your LMS, or a folder of submissions.")
    with tempfile.TemporaryDirectory(prefix="course-zips-") as spill:
        try:
            if download.is_dir():
                found = _folder(download, Path(spill))
            elif download.suffix.lower() == ".ipynb":
                found = [_file(download, (download.name,))]
            else:
                found = _zip(download, (), Path(spill), _Allowance(), depth=0)
            yield found
        except Unreadable as fault:
            raise Refusal(f"{download} {fault}. Nothing was graded.") from fault
        finally:
            _open.cache_clear()


def _litter(parts: tuple[str, ...]) -> bool:
    return not LITTER.isdisjoint(parts) or parts[-1].startswith("._")


def _is_zip(parts: tuple[str, ...]) -> bool:
    return parts[-1].lower().endswith(".zip") and not _litter(parts)


def _as_text(parts: tuple[str, ...]) -> tuple[str, ...]:
    """One spelling for a name, since macOS stores an accent apart from its letter."""
    return tuple(unicodedata.normalize("NFC", part).encode(errors="replace").decode() for part in parts)


def _file(path: Path, parts: tuple[str, ...]) -> Entry:
    status = path.stat()
    return Entry(parts, datetime.fromtimestamp(status.st_mtime), status.st_size, path.read_bytes)


def _folder(folder: Path, spill: Path) -> list[Entry]:
    found: list[Entry] = []
    waiting = [folder]
    while waiting:
        path = waiting.pop()
        parts = _as_text(path.relative_to(folder).parts)
        if parts and path.name in LITTER:
            found.append(Entry(parts))
        elif parts and (path.is_symlink() or not (path.is_file() or path.is_dir())):
            found.append(Entry(parts, fault="is a link or a device, not a file"))
        elif path.is_dir():
            inside = sorted(path.iterdir(), reverse=True)
            waiting += inside
            if len(parts) == 1 and not inside:
                found.append(Entry((*parts, ""), fault="is an empty folder"))
        elif _is_zip(parts):
            found += _inner_zip(parts, partial(_zip, path, parts, spill, _Allowance(), depth=1))
        else:
            found.append(_file(path, parts))
        if len(found) > MAX_ENTRIES:
            raise Unreadable(f"has more than {MAX_ENTRIES:,} entries")
    return found


@lru_cache(maxsize=MAX_NESTING + 2)
def _open(path: Path) -> zipfile.ZipFile:
    try:  # macOS and Linux write UTF-8 names without setting the flag that says so
        return zipfile.ZipFile(path, metadata_encoding="utf-8")
    except UnicodeDecodeError:
        return zipfile.ZipFile(path)


def _member(path: Path, member: zipfile.ZipInfo) -> bytes:
    with _open(path).open(member) as stream:
        return stream.read(member.file_size + 1)  # a bound, should the zip understate the size


def _zip(path: Path, above: tuple[str, ...], spill: Path, allowance: _Allowance, depth: int) -> list[Entry]:
    if depth > MAX_NESTING:
        raise Unreadable(f"is inside more than {MAX_NESTING} other zips")
    try:
        members = _open(path).infolist()
    except DAMAGE as error:
        raise Unreadable(f"is not a zip that can be opened ({error})") from error
    allowance.spend(members)
    names = [PureWindowsPath(member.filename) for member in members]  # reads either kind of slash
    for name in names:
        if name.anchor or ".." in name.parts:
            raise Unreadable(f"has a path that climbs out of it ({name.as_posix()!r})")

    def unpack(member: zipfile.ZipInfo, parts: tuple[str, ...]) -> list[Entry]:
        with _open(path).open(member) as stream, tempfile.NamedTemporaryFile(dir=spill, delete=False) as copy:
            shutil.copyfileobj(stream, copy)
        # Each student's zip has its own allowance, so that it can't use up another's.
        return _zip(Path(copy.name), parts, spill, allowance if depth else _Allowance(), depth + 1)

    found = []
    for member, name in zip(members, names, strict=True):
        parts = above + _as_text(name.parts)
        if member.filename.endswith(("/", "\\")) or not name.parts:
            continue
        if _is_zip(parts):
            found += _inner_zip(parts, partial(unpack, member, parts))
        else:
            found.append(Entry(parts, _saved(member), member.file_size, partial(_member, path, member)))
    return found


def _inner_zip(parts: tuple[str, ...], unpack: Callable[[], list[Entry]]) -> list[Entry]:
    """A fault in a student's own zip costs only that zip."""
    try:
        return unpack() or [Entry(parts, fault="is an empty zip")]
    except Unreadable as fault:
        return [Entry(parts, fault=str(fault))]
    except DAMAGE as error:
        return [Entry(parts, fault=f"can't be read ({error})")]


def _saved(member: zipfile.ZipInfo) -> datetime:
    year, month, day, hour, minute, second = member.date_time  # some tools leave impossible dates
    start = datetime(year, min(max(month, 1), 12), 1)
    return start + timedelta(days=day - 1, hours=hour, minutes=minute, seconds=second)
