"""Move the figures' frames out of HTML, into files that load when needed."""

import base64
import hashlib
import re
from collections.abc import Iterable
from pathlib import Path

FRAME_DIRECTORY_NAME = "_frames"
WEBP_DATA_URL = re.compile(r"data:image/webp;base64,([A-Za-z0-9+/=]+)")
FRAME_URL = re.compile(rf"{FRAME_DIRECTORY_NAME}/(\w+\.webp)".encode())


def write_frames(html: str, directory: Path, directory_url: str) -> str:
    """Write each frame of `html` into `directory`, and return it with their URLs."""
    directory.mkdir(parents=True, exist_ok=True)

    def write_frame(match: re.Match[str]) -> str:
        webp = base64.b64decode(match[1])
        # Named by content, so that a panel which does not change is fetched once.
        path = directory / f"{hashlib.sha256(webp).hexdigest()[:16]}.webp"
        if not path.exists():
            path.write_bytes(webp)
        return f"{directory_url}/{path.name}"

    return WEBP_DATA_URL.sub(write_frame, html)


def delete_unused_frames(directory: Path, page_paths: Iterable[Path]) -> None:
    """Delete each frame in `directory` whose URL is in none of `page_paths`."""
    used_names: set[str] = set()
    for page_path in page_paths:
        used_names.update(map(bytes.decode, FRAME_URL.findall(page_path.read_bytes())))
    for path in list(directory.glob("*.webp")):
        if path.name not in used_names:
            path.unlink()
