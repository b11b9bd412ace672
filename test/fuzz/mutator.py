"""Damages a file as slips, other programs and bad disks do. The same random numbers give the same damage."""

import base64
import json
import os
import re
import struct

_COUNTS = "0 -0 1 -1 2 127 128 255 256 999 3600 14399 65535 65536 86399 499999 999998 1999999 2147483647 4294967296"
_EXTREMES = "0.5 -0.5 1e-7 1e-30 1e-310 5e-324 1e9 1e11 1e19 9223372036854775808 1e38 -1e39 1e155 1.7e308 -1e308 1e999"
_ODDITIES = "nan NaN inf -inf .inf 0x10 1_0 1,5 1,000 ² ٣ 50% 1:2:3 - ."
NUMBERS = [*f"{_COUNTS} {_EXTREMES} {_ODDITIES}".split(), "9" * 400, "1" * 5000, "0." + "0" * 400 + "1", ""]
WORDS = [
    *("", " ", "\0", "\t", "\n", "\r", '"', "'", ",", ";", "|", "#", ":", "=", "+", "<", ">", "&", "[", "]", "{", "}"),
    *("\\", "%s", "{0}", "\ufeff", "\xa0", "\u2028", "\x85", "İ", "ß", "²", "🙂", "x" * 300, "x" * 5000, " " * 5000),
    *("AU12", "AU12L", "AU51", "AU999", "head_yaw", "neutral", "time", "frame", ".", "..", "~", "~no-such-user/a"),
]
YAML_VALUES = [
    *("~", "[]", "{}", "[[]]", "[~]", "[1, 2]", "{a: 1}", "{0: 0}", "{[1]: 2}", "true", '""', '"\\0"', '"\\ud800"'),
    *("&a [*a]", "&a {a: *a}", "&a {<<: *a}", "*a", "2001-13-45", "!!int x", "!!int ''", "!!bool x", "!!timestamp x"),
    *("!!float ''", "!!binary a", "!!set {a}", "!x y", "=", "0o9", "[" * 40 + "]" * 40, "unlimited", "'~no-such-user'"),
]
_LAUGHS = (f"n{n}: &n{n} {{{', '.join(f'{key}: *n{n - 1}' for key in 'abcdefghijklmnop')}}}" for n in range(1, 8))
YAML_VALUES.append(f"{{n0: &n0 {{ros__parameters: {{}}}}, {', '.join(_LAUGHS)}}}")
JSON_VALUES = [None, True, "", "x", "\0", "\ud800", [], {}, [[]], [None], {"a": 1}, -1, 0, 1, 2, 3, 0.5, 2**40, 10**400]
JSON_VALUES += [1e-310, 1e11, 1e38, 1e308, -1e308, float("nan"), float("inf"), [0, 0, 0], [0, 0, 0, 0]]
LENGTHS = [0, 1, 2, 3, 127, 128, 255, 256, 0x7FFF, 0xFFFF, 1 << 24, 1 << 28, (1 << 31) - 1, 1 << 31, (1 << 32) - 1]
FLOATS = [0.0, -1.0, 1e-44, 1e-20, 1e6, 1e11, 3.4e38, -3.4e38, float("inf"), float("nan")]
_SIGNALLING_NANS = struct.pack("<I", 0x7FA00000), struct.pack("<Q", 0x7FF4 << 48)
MOST_GROWTH = 200_000
SCALE = 100 if os.environ.get("HEFES_LONG_TESTS") else 1

_NUMBER = rb"-?\d+(?:\.\d+)?(?:e-?\d+)?"
_WORD = rb"[A-Za-z_][\w.]{0,40}"
_LINE = rb"[^\n]*\n"
_YAML_VALUE = rb"(?<=: )(?:\[[^\[\]\n]*\]|\{[^{}\n]*\}|[^,\]}\n]+)|(?<=:)(?:\n {4,}[^\n]*)+"
_YAML_ENTRY = rb"\w{1,40}: [^,\[\]{}\n]+,? ?"
_XML_ELEMENT = rb"<(\w+)[^<>]*/>|<(\w+)[^<>]*>(?s:.{0,2000}?)</\2>"
_XML_VALUE = rb'(?<==")[^"]*|(?<=>)[^<>]+(?=</)'
_XML_ATTRIBUTE = rb' \w+="[^"]*"'


def mutate(content, suffix, random):
    """One to four changes, most of which leave the file's syntax whole, so that they get past its first check."""
    most_bytes = len(content) + MOST_GROWTH
    for _ in range(random.choice((1, 1, 1, 2, 2, 4))):
        content = random.choice(_changes(content, suffix))(content, random)[:most_bytes]
    return content


def mutate_message(message, random):
    """A page's JSON as text."""
    return mutate(json.dumps(message).encode(), ".json", random).decode(errors="replace")


def _changes(content, suffix):
    if content.startswith(b"glTF") and len(content) > 20:
        return [_glb_json] * 3 + [_length, _float, _bytes]
    if suffix in (".bin", ".wav", ".c3d", ".fbx", ".glb", ".positions-1", ".frame-1"):
        return [_length] * 3 + [_float, _bytes]
    text = [_number] * 4 + [_word] * 2 + [_line, _bytes, _every_number, _encoding]
    if suffix in (".json", ".gltf"):
        return text + [_json] * 12
    if suffix in (".yaml", ".estop"):
        return text + [_yaml] * 6
    if suffix in (".xml", ".x3d", ".fdp"):
        return text + [_xml] * 8
    return text + [_column] * 3 + [_few_lines]


def _at_match(pattern, content, random, change):
    """Half of the time by line, so that a short header is hit as often as a long list of points."""
    start = 0
    if random.random() < 0.5:
        start = random.choice([0, *(match.end() for match in re.finditer(rb'\n|="', content))])
    elif content:
        start = random.randrange(len(content))
    pattern = re.compile(pattern)
    matches = list(pattern.finditer(content, start, start + 200))[:6] or [pattern.search(content)]
    if (match := random.choice(matches)) is None:
        return content
    match = pattern.match(content, match.start()) or match
    return content[: match.start()] + change(match[0]) + content[match.end() :]


def _dropped_or_repeated(random):
    return lambda old: old * min(random.choice((0, 0, 0, 2, 2, 3, 300)), 2 + MOST_GROWTH // (len(old) + 1))


def _another(pattern, content, random):
    return random.choice([match[0] for match in re.finditer(pattern, content[:20_000])] or [b""])


def _number(content, random):
    def near(old):
        return b"%.12g" % (float(old) * random.choice((-1, 1, 0.001, 10, 1000)) + random.choice((-1, 0, 1)))

    wild = random.choice(NUMBERS).encode()
    return _at_match(_NUMBER, content, random, near if random.random() < 0.25 else lambda _: wild)


def _every_number(content, random):
    """As a wrong unit does."""
    ending = random.choice((b"e-320", b"e-40", b"e-9", b"e3", b"e9", b"e36", b"e200", b"e305"))
    return re.sub(rb"\d\.\d+(?![\de.])", lambda match: match[0] + ending, content)


def _word(content, random):
    word = random.choice(WORDS).encode()
    changes = (lambda _: word, lambda old: old + word, lambda _: _another(_WORD, content, random), bytes.swapcase)
    return _at_match(_WORD, content, random, random.choice(changes))


def _line(content, random):
    moved = random.random() < 0.3
    change = (lambda _: _another(_LINE, content, random)) if moved else _dropped_or_repeated(random)
    return _at_match(b"(?m)^" + _LINE, content, random, change)


def _few_lines(content, random):
    return b"".join(content.splitlines(keepends=True)[: random.randrange(12)])


def _column(content, random):
    """Drops a column, or gives it extreme values from some row on."""
    separator = max((b",", b"\t", b" "), key=lambda each: content.count(each) / (3 if each == b" " else 1))
    rows = [line.split(separator) for line in content.split(b"\n")]
    column = random.randrange(random.choice((3, max(map(len, rows)))))
    values = [random.choice(NUMBERS).encode()[:30] for _ in range(random.choice((1, 1, 2)))]
    first, is_dropped = random.choice((1, 1, 6, len(rows) - 2)), random.random() < 0.25
    for number, row in enumerate(rows):
        if is_dropped:
            del row[column : column + 1]
        elif number >= first and column < len(row):
            row[column] = values[number % len(values)]
    return b"\n".join(map(separator.join, rows))


def _encoding(content, random):
    text = content.decode(errors="replace").replace("\n", random.choice(("\n", "\r\n", "\r")))
    return text.encode(random.choice(("utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32", "cp1252")), "replace")


def _yaml(content, random):
    value = random.choice([*YAML_VALUES, json.dumps(random.choice(WORDS))]).encode()
    pattern, change = random.choice(
        [
            *[(_YAML_VALUE, lambda _: value)] * 3,
            (_YAML_VALUE, lambda _: _another(_YAML_VALUE, content, random)),
            (_YAML_ENTRY, lambda _: b""),
            (_YAML_ENTRY, lambda _: _another(_YAML_ENTRY, content, random)),
        ]
    )
    return _at_match(pattern, content, random, change)


def _xml(content, random):
    value = random.choice([*NUMBERS, *WORDS, "0 0 0", "0 0 0 0", "1e308 1e308 1e308"]).encode()
    pattern, change = random.choice(
        [
            (_XML_VALUE, lambda _: value),
            (_XML_VALUE, lambda _: _another(_XML_VALUE, content, random)),
            (_XML_ATTRIBUTE, lambda _: b""),
            (_XML_ATTRIBUTE, lambda old: old + _another(_XML_ATTRIBUTE, content, random)),
            (_XML_ELEMENT, _dropped_or_repeated(random)),
        ]
    )
    return _at_match(pattern, content, random, change)


def _json(content, random):
    try:
        root = [json.loads(content)]
    except (ValueError, RecursionError):
        return _word(content, random)
    places, unseen = [], [root]
    while unseen:
        parent = unseen.pop()
        for key in list(parent)[:20] if isinstance(parent, dict) else range(min(len(parent), 8)):
            places.append((parent, key))
            if isinstance(parent[key], dict | list):
                unseen.append(parent[key])
    (parent, key), (other, other_key), chance = random.choice(places), random.choice(places), random.random()
    if isinstance(old := parent[key], str) and re.fullmatch(
        r"data:[\w/-]+;base64,(?:[A-Za-z0-9+/]{4})*(..==|...=)?", old
    ):
        start, data = old.split(",", 1)
        parent[key] = f"{start},{base64.b64encode(mutate(base64.b64decode(data + '=='), '.bin', random)).decode()}"
    elif chance < 0.15 and parent is not root:
        del parent[key]
    else:
        parent[key] = json.loads(json.dumps(other[other_key])) if chance < 0.3 else random.choice(JSON_VALUES)
    return json.dumps(root[0]).encode()


def _glb_json(content, random):
    end = 20 + struct.unpack_from("<I", content, 12)[0]
    text = _json(content[20:end], random)
    text += b" " * (-len(text) % 4)
    return (
        content[:8]
        + struct.pack("<II", 20 + len(text) + len(content[end:]), len(text))
        + b"JSON"
        + text
        + content[end:]
    )


def _overwritten(content, at, new):
    return content[:at] + new + content[at + len(new) :]


def _length(content, random):
    """Lengths, counts and offsets are small numbers, so they lie just before zeros."""
    likely = [
        match.start() for match in re.finditer(rb"(?s)[^\0].?\0", content[:1500] if random.random() < 0.5 else content)
    ]
    at = random.choice(likely) if likely and random.random() < 0.7 else random.randrange(min(len(content), 64) + 1)
    size, order = random.choice((1, 2, 4, 4)), random.choice(("little", "little", "big"))
    old = int.from_bytes(content[at : at + size], order)
    new = random.choice(LENGTHS) if random.random() < 0.6 else old + random.choice((-1, 1, -4, 4, old))
    return _overwritten(content, at, (new % 256**size).to_bytes(size, order))


def _float(content, random):
    new = struct.pack(random.choice(("<f", "<f", ">f", "<d")), random.choice(FLOATS))
    new = random.choice(_SIGNALLING_NANS) if random.random() < 0.1 else new
    at = max(len(content) - len(new) * random.randint(1, len(content) // len(new) + 1), 0)
    return _overwritten(content, at, (new * random.choice((1, 1, 3, 1000)))[: len(content) - at])


def _bytes(content, random):
    at, size = random.randrange(len(content) + 1), random.choice((1, 1, 4, 100))
    return random.choice(
        (
            content[:at],
            content[:at] + content[at + size :],
            content[:at] + content[at : at + size] * 50 + content[at:],
            _overwritten(content, at, random.randbytes(size)),
            _overwritten(content, at, bytes(size)),
        )
    )
