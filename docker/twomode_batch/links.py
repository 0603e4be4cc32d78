"""Finds the links of a set of pages that lead nowhere."""

from pathlib import Path
from urllib.parse import unquote, urlsplit

from bs4 import BeautifulSoup


def dead_in_pages(paths: list[Path]) -> list[str]:
    """Return each local link or picture whose file is missing, or whose anchor is missing from one of these pages."""
    anchors, addresses = {}, []
    for path in paths:
        page = BeautifulSoup(path.read_text(encoding="utf-8"), "html.parser")
        anchors[path.resolve()] = {unquote(str(tag["id"])) for tag in page.select("[id]")}
        addresses += [
            (path, str(tag.get("href") or tag["src"])) for tag in page.select('a[href]:not([href=""]), img[src]')
        ]
    dead = []
    for path, address in addresses:
        parts = urlsplit(address)
        if parts.scheme or parts.netloc:
            continue
        target = (path.parent / unquote(parts.path) if parts.path else path).resolve()
        anchor = unquote(parts.fragment)
        if not target.exists() or (anchor and anchor not in anchors.get(target, {anchor})):
            dead.append(f"{address} in {path}")
    return dead
