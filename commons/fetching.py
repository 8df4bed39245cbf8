"""A file that the user has named by its path or its web address."""

import re
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PurePosixPath
from urllib.parse import urlsplit

LARGEST_DOWNLOAD = 200 * 2**20  # bytes
_GITHUB_PAGE = re.compile(r"https://github\.com/([^/]+/[^/]+)/blob/")


def direct_address(address: str) -> str:
    """The address in GitHub's own bar is of a page about the file."""
    return _GITHUB_PAGE.sub(r"https://raw.githubusercontent.com/\1/", address)


def _download(address: str, path: Path) -> None:
    import requests  # slow to import

    too_large = OSError(
        f"Cannot download {address}: it is over the limit of {LARGEST_DOWNLOAD // 2**20} MB."
    )
    try:
        with (
            requests.get(direct_address(address), stream=True, timeout=30) as response,
            path.open("wb") as file,
        ):
            response.raise_for_status()
            if int(response.headers.get("Content-Length", 0)) > LARGEST_DOWNLOAD:
                raise too_large
            for piece in response.iter_content(2**16):
                if file.tell() + file.write(piece) > LARGEST_DOWNLOAD:
                    raise too_large
    except (requests.RequestException, ValueError) as error:
        raise OSError(
            f"Cannot download {address}: {error}. Save the file, and give its path."
        ) from error


@contextmanager
def local_copy(place: str) -> Iterator[Path]:
    if not place.lower().startswith(("http://", "https://")):
        yield Path(place).expanduser()
        return
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, f"download{PurePosixPath(urlsplit(place).path).suffix[:10]}")
        _download(place, path)
        yield path
