"""As much of protobuf's wire format as it takes to write a model. Fields go by their numbers."""

from collections.abc import Iterable

FLOAT, INT32, STRING, BOOL, RESOURCE = 1, 3, 7, 10, 20


def varint(number: int) -> bytes:
    number %= 1 << 64
    encoded = bytearray()
    while number > 0x7F:
        encoded.append(number & 0x7F | 0x80)
        number >>= 7
    encoded.append(number)
    return bytes(encoded)


def field(number: int, value: int | str | bytes) -> bytes:
    if isinstance(value, int):
        return varint(number << 3) + varint(value)
    data = value.encode() if isinstance(value, str) else value
    return varint(number << 3 | 2) + varint(len(data)) + data


def repeated(number: int, values: Iterable[int | str | bytes]) -> bytes:
    return b"".join(field(number, value) for value in values)


def entry(number: int, key: str, value: str | bytes) -> bytes:
    """Of a map."""
    return field(number, field(1, key) + field(2, value))


def shape_proto(shape: Iterable[int]) -> bytes:
    return repeated(2, (field(1, size) for size in shape))
