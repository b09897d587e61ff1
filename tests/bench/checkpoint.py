"""Weights, and TensorFlow's bundle format to hold them."""

import math
import random
import struct
from functools import cache
from pathlib import Path
from typing import NamedTuple

from wire import FLOAT, field, shape_proto, varint

RECORDS_IN_BLOCK = 1000
TABLE_END = struct.pack("<Q", 0xDB4775248B80FB57)


def crc_of_byte(crc: int) -> int:
    for _ in range(8):
        crc = crc >> 1 ^ (0x82F63B78 if crc & 1 else 0)
    return crc


CRC_TABLE = [crc_of_byte(byte) for byte in range(256)]


def crc_extend(crc: int, data: bytes) -> int:
    crc ^= 0xFFFFFFFF
    for byte in data:
        crc = CRC_TABLE[(crc ^ byte) & 0xFF] ^ crc >> 8
    return crc ^ 0xFFFFFFFF


def crc_masked(crc: int) -> bytes:
    return struct.pack("<I", ((crc >> 15 | crc << 17) + 0xA282EAD8) & 0xFFFFFFFF)


@cache
def common_part(shape: tuple[int, ...]) -> tuple[bytes, int]:
    """All but the last element, at a scale that keeps a layer's values steady, and their CRC."""
    count, bound, numbers = math.prod(shape) - 1, math.sqrt(3 / shape[0]), random.Random(0)
    data = struct.pack(f"<{count}f", *(numbers.uniform(-bound, bound) for _ in range(count)))
    return data, crc_extend(0, data)


class Weight(NamedTuple):
    """Those of one shape differ only in the last element, since a CRC takes Python long."""

    name: str
    shape: tuple[int, ...]
    number: int

    def content(self) -> bytes:
        return common_part(self.shape)[0] + struct.pack("<f", self.number * 1e-6)


def append_block(table: bytearray, records: list[tuple[bytes, bytes]]) -> bytes:
    """Returns its handle. No key shares bytes with the one before, so each is a restart."""
    block, restarts = bytearray(), []
    for key, value in records:
        restarts.append(len(block))
        block += varint(0) + varint(len(key)) + varint(len(value)) + key + value
    restarts = restarts or [0]
    block += struct.pack(f"<{len(restarts) + 1}I", *restarts, len(restarts))
    handle, stored = varint(len(table)) + varint(len(block)), bytes(block) + b"\0"
    table += stored + crc_masked(crc_extend(0, stored))
    return handle


def sorted_table(records: list[tuple[bytes, bytes]]) -> bytes:
    table, index = bytearray(), []
    for first in range(0, len(records), RECORDS_IN_BLOCK):
        block = records[first : first + RECORDS_IN_BLOCK]
        index.append((block[-1][0], append_block(table, block)))
    handles = append_block(table, []) + append_block(table, index)
    return bytes(table) + handles.ljust(40, b"\0") + TABLE_END


def write_checkpoint(prefix: Path, weights: list[Weight]) -> None:
    prefix.parent.mkdir(parents=True, exist_ok=True)
    records = [(b"", field(1, 1) + field(3, field(1, 1)))]
    with open(f"{prefix}.data-00000-of-00001", "wb") as shard:
        for weight in weights:
            data = weight.content()
            crc = crc_masked(crc_extend(common_part(weight.shape)[1], data[-4:]))
            kind = field(1, FLOAT) + field(2, shape_proto(weight.shape))
            place = field(4, shard.tell()) + field(5, len(data))
            records.append((weight.name.encode(), kind + place + varint(6 << 3 | 5) + crc))
            shard.write(data)
    Path(f"{prefix}.index").write_bytes(sorted_table(sorted(records)))
