"""Find the files behind some paths, in folders and zips, and refuse too much before reading any."""

import lzma
import os
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePath, PurePosixPath
from zipfile import BadZipFile, ZipFile

from commons.reading import UnreadableError
from generation.errors import GenerationError

LARGEST_FILE, LARGEST_IMPORT = 256 * 2**20, 2 * 2**30  # bytes, once unzipped
MOST_FILES = 200_000
# RuntimeError is a password, or a compression method that Python lacks.
_READ_ERRORS = (OSError, EOFError, BadZipFile, RuntimeError, zlib.error, lzma.LZMAError)


@dataclass(frozen=True)
class Source:
    name: str  # as the user would look for it
    inner: PurePath  # its path below the folder or zip that was named
    size: int
    _load: Callable[[], bytes]

    def read(self) -> bytes:
        if self.size > LARGEST_FILE:
            raise UnreadableError(f"it is over the limit of {LARGEST_FILE // 2**20} MB a file.")
        try:
            return self._load()
        except _READ_ERRORS as error:
            raise UnreadableError(f"{getattr(error, 'strerror', None) or error}.") from error


def _failed(path: Path, error: Exception) -> Source:
    """Stands in for what could not even be listed, so that it is reported with the rest."""

    def fail() -> bytes:
        raise error

    return Source(str(path), PurePath(path.name), 0, fail)


def _is_hidden(name: str) -> bool:
    return name.startswith((".", "__MACOSX")) or name.lower() in ("thumbs.db", "desktop.ini")


def _in_file(path: Path, inner: PurePath, open_zips: ExitStack) -> Iterator[Source]:
    try:
        if not path.is_file():  # reading a pipe or a device might never end
            raise OSError("it is not an ordinary file")
        if path.suffix.lower() != ".zip":
            yield Source(str(path), inner, path.stat().st_size, path.read_bytes)
            return
        archive = open_zips.enter_context(ZipFile(path))
    except _READ_ERRORS as error:
        yield _failed(path, error)
        return
    for member in sorted(archive.infolist(), key=lambda info: info.filename.split("/")):
        inner = PurePosixPath(member.filename)
        if not member.is_dir() and not any(map(_is_hidden, inner.parts)):
            yield Source(f"{path}/{inner}", inner, member.file_size, partial(archive.read, member))


def _in_folder(folder: Path, open_zips: ExitStack) -> Iterator[Source]:
    paths, errors = [], list[OSError]()
    for parent, folders, names in os.walk(folder, onerror=errors.append):
        folders[:] = [name for name in folders if not _is_hidden(name)]
        links = [name for name in folders if Path(parent, name).is_symlink()]  # named, not followed
        paths += [Path(parent, name) for name in names + links if not _is_hidden(name)]
        if len(paths) > MOST_FILES:
            break
    yield from (_failed(Path(error.filename), error) for error in errors)
    for path in sorted(paths):
        yield from _in_file(path, path.relative_to(folder), open_zips)


def find_sources(paths: Sequence[Path], open_zips: ExitStack) -> list[Source]:
    """In a fixed order. They can be read until `open_zips` closes."""
    sources: list[Source] = []
    for path in dict.fromkeys(paths):
        if not path.exists():
            raise GenerationError(f"There is no file or folder {path}.")
        inside = partial(_in_file, inner=PurePath(path.name)) if not path.is_dir() else _in_folder
        sources += inside(path, open_zips=open_zips)
    if len(sources) > MOST_FILES:
        raise GenerationError(f"That is over the limit of {MOST_FILES:,} files an import.")
    if sum(source.size for source in sources if source.size <= LARGEST_FILE) > LARGEST_IMPORT:
        raise GenerationError(f"That is over the limit of {LARGEST_IMPORT // 2**30} GB an import.")
    return sources
