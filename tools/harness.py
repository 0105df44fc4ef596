"""What the tests and the benchmark share: running a renderer, and comparing pictures."""

from __future__ import annotations

import argparse
import math
import os
import re
import resource
import shutil
import signal
import struct
import subprocess
import tempfile
import threading
import time
import zlib
from dataclasses import dataclass
from itertools import accumulate
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
INSTRUCTION_SETS = ("none", "avx2", "avx512", "neon")
PNG_SIGNATURE = b"\x89PNG\r\n\x1a\n"
Pixel = tuple[float, ...]


@dataclass
class Image:
    """Stored RGB or RGBA values on a scale of 0 to 1, row by row from the top left."""

    width: int
    height: int
    pixels: list[Pixel]


def png_chunks(path: Path) -> dict[bytes, bytes]:
    """The contents of a file's chunks, by name; those of one name are joined."""
    data, at = path.read_bytes(), len(PNG_SIGNATURE)
    chunks: dict[bytes, bytes] = {}
    while at < len(data):
        length, name = struct.unpack(">I4s", data[at:at + 8])
        chunks[name] = chunks.get(name, b"") + data[at + 8:at + 8 + length]
        at += length + 12
    return chunks


def _paeth(left: int, up: int, corner: int) -> int:
    return min(left, up, corner, key=lambda guess: abs(left + up - corner - guess))


def _unfilter(kind: int, row: bytearray, above: bytearray, size: int) -> None:
    if kind == 1:
        for i in range(size):
            row[i::size] = bytes(total & 255 for total in accumulate(row[i::size]))
    elif kind == 2:
        row[:] = [(a + b) & 255 for a, b in zip(row, above)]
    elif kind > 2:
        for i, up in enumerate(above):
            left, corner = (row[i - size], above[i - size]) if i >= size else (0, 0)
            row[i] = (row[i] + (_paeth(left, up, corner) if kind == 4 else (left + up) // 2)) & 255


def read_png(path: Path, step: int = 1) -> Image:
    """Reads a plain RGB or RGBA file of 8 or 16 bits, and applies no gamma.

    An odd `step` keeps the pixels whose centres are those of a picture that many times smaller.
    """
    chunks = png_chunks(path)
    width, height, depth, colour, _, _, interlace = struct.unpack(">IIBBBBB", chunks[b"IHDR"])
    if colour not in (2, 6) or interlace:
        raise ValueError(f"{path.name} is not a plain RGB or RGBA file")
    raw, channels = zlib.decompress(chunks[b"IDAT"]), 3 if colour == 2 else 4
    size, top = channels * depth // 8, (1 << depth) - 1
    stride, above = width * size + 1, bytearray(width * size)
    pixels: list[Pixel] = []
    for y in range(height):
        row = bytearray(raw[y * stride + 1:(y + 1) * stride])
        _unfilter(raw[y * stride], row, above, size)
        above = row
        if y % step == step // 2:
            codes = struct.unpack(f">{width * channels}{'H' if depth == 16 else 'B'}", row)
            values = [code / top for code in codes]
            pixels += zip(*(values[c::channels][step // 2::step] for c in range(channels)))
    return Image(width // step, height // step, pixels)


def write_png(path: Path, image: Image) -> None:
    """Writes RGB at 8 bits."""

    def chunk(name: bytes, body: bytes) -> bytes:
        return struct.pack(f">I{len(body) + 4}sI", len(body), name + body, zlib.crc32(name + body))

    codes = bytes(round(255 * min(value, 1)) for pixel in image.pixels for value in pixel[:3])
    stride = 3 * image.width
    rows = b"".join(b"\0" + codes[at:at + stride] for at in range(0, len(codes), stride))
    head = struct.pack(">IIBBBBB", image.width, image.height, 8, 2, 0, 0, 0)
    path.write_bytes(PNG_SIGNATURE + chunk(b"IHDR", head) + chunk(b"IDAT", zlib.compress(rows))
                     + chunk(b"IEND", b""))


def difference(a: Image, b: Image) -> float:
    """The RMS difference in colour, without the worst 0.5% of pixels (rays that graze an edge)."""
    if (a.width, a.height) != (b.width, b.height):
        return math.inf
    squares = sorted(math.dist(p[:3], q[:3]) ** 2 / 3 for p, q in zip(a.pixels, b.pixels))
    kept = squares[:len(squares) - len(squares) // 200]
    return math.sqrt(sum(kept) / len(kept))


def difference_picture(a: Image, b: Image, gain: float) -> Image:
    pairs = zip(a.pixels, b.pixels)
    return Image(a.width, a.height, [tuple(gain * abs(u - v) for u, v in zip(*p)) for p in pairs])


def header(scene: Path, key: str) -> list[str]:
    """The values of a scene's `// key: value` comments."""
    found = re.findall(rf"^// {key}:(.*)$", scene.read_text(errors="replace"), re.M)
    return [value.strip() for value in found]


@dataclass
class Run:
    """A finished process. `peak_mib` is never less than this script's own size, about 20."""

    status: int  # Negative for a signal.
    output: str
    cpu: float
    wall: float
    peak_mib: float

    def failure(self) -> str:
        if self.status < 0:
            return f"killed by {signal.Signals(-self.status).name} after {self.wall:.0f} s"
        return f"exit status {self.status}: {self.output[-2000:]}"


def run(command: list[str], folder: Path, seconds: float, memory_mib: int = 0) -> Run:
    """Runs a command, and kills it after `seconds`. Both of its streams make up the output."""
    with tempfile.TemporaryFile() as log:
        start = time.monotonic()
        child = subprocess.Popen(command, cwd=folder, stdin=subprocess.DEVNULL, stdout=log,
                                 stderr=log)
        if memory_mib:
            resource.prlimit(child.pid, resource.RLIMIT_AS, (memory_mib << 20, memory_mib << 20))
        alarm = threading.Timer(seconds, os.kill, (child.pid, signal.SIGKILL))
        alarm.start()
        _, status, usage = os.wait4(child.pid, 0)
        alarm.cancel()
        child.returncode, wall = os.waitstatus_to_exitcode(status), time.monotonic() - start
        log.seek(max(0, log.tell() - (1 << 20)))
        output = log.read().decode(errors="replace")
    cpu = usage.ru_utime + usage.ru_stime
    return Run(child.returncode, output, cpu, wall, usage.ru_maxrss / 1024)


def instruction_sets(tyndall: str) -> list[str]:
    """Those that the program accepts on this processor, narrowest first."""
    return [name for name in INSTRUCTION_SETS
            if run([tyndall, "--simd", name, "--version"], ROOT, 60).status == 0]


def program(name: str) -> str:
    found = shutil.which(name)
    if not found:
        raise argparse.ArgumentTypeError(f"cannot run '{name}'; is it built or installed?")
    return str(Path(found).absolute())


def print_row(*cells: str) -> None:
    print("| " + " | ".join(cells) + " |", flush=True)


def print_head(*titles: str) -> None:
    print_row(*titles)
    print_row("---", *["---:"] * (len(titles) - 1))
