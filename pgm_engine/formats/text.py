"""From the bytes of a file, gzipped or not, to its text."""

import zlib
from contextlib import suppress

import charset_normalizer
from charset_normalizer.utils import any_specified_encoding

from pgm_engine.errors import PgmError
from pgm_engine.formats.limits import MAX_FILE_BYTES

# The gzip module would take minutes over millions of empty parts.
_MAX_MEMBERS = 100


def text_of(data: bytes, limit: int = MAX_FILE_BYTES) -> str:
    """Every line ends in a plain line feed."""
    if len(data) > limit:
        raise PgmError(f"The file is larger than {limit // 10**6} MB, which is the limit.")
    text = _decoded(_unpacked(data, limit) if data.startswith(b"\x1f\x8b") else data)
    if not text or text.isspace():
        raise PgmError("The file is empty.")
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def _unpacked(data: bytes, limit: int) -> bytes:
    unpacked = b""
    for _ in range(_MAX_MEMBERS):
        member = zlib.decompressobj(wbits=zlib.MAX_WBITS | 16)
        with suppress(zlib.error):
            unpacked += member.decompress(data, limit + 1 - len(unpacked))
        if len(unpacked) > limit:
            raise PgmError(f"Unpacked, the file is larger than {limit // 10**6} MB, which is the limit.")
        if not member.eof:
            raise PgmError("The gzip data is damaged or cut off.")
        if not (data := member.unused_data.lstrip(b"\0")):
            return unpacked
    raise PgmError(f"The gzip data has more than {_MAX_MEMBERS} parts, which is the limit.")


def _decoded(data: bytes) -> str:
    # The first encoding that fits wins: a model file has too little prose to judge by how it reads.
    # GeNIe declares Latin-1 whatever it writes, so UTF-8 and Windows-1252 go before that.
    declared = (any_specified_encoding(data, 200) or "cp1252").replace("latin_1", "cp1252")
    encodings = ["utf_8", "utf_16", declared, "cp1252"]
    matches = charset_normalizer.from_bytes(
        data,
        steps=1,
        chunk_size=32,
        threshold=float("inf"),
        cp_isolation=encodings,
        preemptive_behaviour=False,
    )
    texts = (str(match) for name in encodings for match in matches if name in match.could_be_from_charset)
    text = next(texts, "\0")
    if "\0" in text:
        raise PgmError("This is not text in UTF-8, UTF-16 or Windows-1252. Save it in a text format.")
    return text
