"""A report's JSON, kept small. Half a million pairs take 280 MB as text, and more as objects."""

import json
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any


@dataclass
class JsonPieces:
    """The first and last pieces are the report with its long list empty, and the rest fill it."""

    pieces: list[bytes] = field(default_factory=list)

    def add(self, piece: bytes) -> None:
        self.pieces.append(zlib.compress(piece, 1) if self.is_long else piece)

    @property
    def is_long(self) -> bool:
        """Whether the list has more than one batch of items."""
        return len(self.pieces) > 3

    def _text(self, index: int) -> str:
        piece = self.pieces[index]
        return (zlib.decompress(piece) if index > 3 else piece).decode()

    def whole(self) -> str:
        return "".join(map(self._text, range(len(self.pieces))))

    def frame(self) -> str:
        return self._text(0) + self._text(len(self.pieces) - 1)

    def long_key(self) -> str:
        return self._text(0).rsplit('"', 2)[1]

    def items(self) -> Iterator[Any]:
        for index in range(1, len(self.pieces) - 1):
            yield from json.loads(f"[{self._text(index).removeprefix(',')}]")
