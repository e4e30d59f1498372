from collections.abc import Iterator

from .errors import Fault, ModelError

MAX_CHUNK_BYTES = 4_000_000


class BodyParser:
    """Cuts a response's body into its JSON texts. The SDK's own parser would collect a text of any size."""

    def __init__(self) -> None:
        self._unparsed = bytearray()
        self._data = bytearray()  # of the server-sent event that is being read

    def feed(self, block: bytes | None, is_stream: bool) -> Iterator[bytes]:
        """Yields the texts that ``block`` completes. None ends the body."""
        self._unparsed += block or b""
        if len(self._unparsed) + len(self._data) > MAX_CHUNK_BYTES:
            raise ModelError(Fault.CUT_OFF)
        if is_stream and block and b"\n" in block:
            *lines, self._unparsed = self._unparsed.split(b"\n")
            yield from self._events(lines)
        elif not is_stream and block is None:
            yield bytes(self._unparsed)

    def _events(self, lines: list[bytearray]) -> Iterator[bytes]:
        for line in lines:
            if line.startswith(b"data:"):
                self._data += line[5:].strip()
            elif self._data and not line.strip():
                yield bytes(self._data)
                self._data.clear()
