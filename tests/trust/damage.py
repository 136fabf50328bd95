"""Seeded ways to change a file's bytes."""


def _flip(data, random):
    at = random.randrange(len(data))
    return data[:at] + bytes([data[at] ^ 1 << random.randrange(8)]) + data[at + 1 :]


def _insert(data, random):
    at = random.randrange(len(data))
    return data[:at] + random.choice([b" ", b"0", b"\0", b"\xff", b"\n"]) + data[at:]


def _drop(data, random):
    at = random.randrange(len(data))
    return data[:at] + data[at + 1 :]


def _other_digit(data, random):
    """Most often the file stays well formed."""
    digits = [at for at, byte in enumerate(data) if 48 <= byte <= 57]
    if not digits:
        return data.swapcase()
    at = random.choice(digits)
    return data[:at] + bytes([48 + (data[at] - 47) % 10]) + data[at + 1 :]


def _repeat_line(data, random):
    return data + random.choice(data.splitlines(keepends=True))


_SEEDED = [_flip, _insert, _drop, _other_digit, _repeat_line, lambda data, random: data[: random.randrange(len(data))]]


def changes(data, random, rounds):
    """Different versions of `data`, each once: what editors and checkouts do, then `rounds` of the seeded ways."""
    usual = [b"", data + b"\n", data.removesuffix(b"\n"), data.replace(b"\n", b"\r\n"), b"\xef\xbb\xbf" + data]
    seeded = [change(data, random) for _ in range(rounds) for change in _SEEDED]
    return [changed for changed in dict.fromkeys(usual + seeded) if changed != data]
