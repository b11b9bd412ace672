"""The 15 visemes as action units, and the alphabets in which other programs name speech sounds."""
# ruff: noqa: RUF001

import unicodedata
from functools import lru_cache

import numpy as np

from hefes_ros.base.errors import HefesError, quoted, suggestion
from hefes_ros.facs.channels import STANDARD

REST, CLOSED, LIP_TO_TEETH = "sil", "PP", "FF"

SHAPES: dict[str, dict[str, float]] = {
    "sil": {},
    "PP": {"AU24": 0.7},
    "FF": {"AU10": 0.25, "AU25": 0.2, "AU26": 0.06, "AU28_bottom": 0.6},
    "TH": {"AU10": 0.1, "AU19": 0.55, "AU25": 0.5, "AU26": 0.04},
    "DD": {"AU10": 0.1, "AU16": 0.15, "AU25": 0.55, "AU26": 0.1},
    "kk": {"AU16": 0.15, "AU20": 0.1, "AU25": 0.6, "AU26": 0.2},
    "CH": {"AU10": 0.25, "AU16": 0.2, "AU18": 0.15, "AU22": 0.55, "AU25": 0.6, "AU26": 0.04},
    "SS": {"AU10": 0.15, "AU16": 0.3, "AU20": 0.25, "AU25": 0.55},
    "nn": {"AU16": 0.1, "AU25": 0.55, "AU26": 0.16},
    "RR": {"AU18": 0.3, "AU22": 0.3, "AU25": 0.45, "AU26": 0.14},
    "aa": {"AU10": 0.1, "AU16": 0.2, "AU25": 0.8, "AU26": 0.6},
    "E": {"AU10": 0.1, "AU16": 0.25, "AU20": 0.25, "AU25": 0.8, "AU26": 0.38},
    "ih": {"AU10": 0.12, "AU16": 0.25, "AU20": 0.35, "AU25": 0.75, "AU26": 0.2},
    "oh": {"AU18": 0.45, "AU22": 0.45, "AU25": 0.5, "AU26": 0.42},
    "ou": {"AU18": 0.8, "AU22": 0.35, "AU25": 0.35, "AU26": 0.14},
}
VISEMES = tuple(SHAPES)

# What parts the lips must be claimed, or they could not close. The corners (AU12 to AU15) and the chin stay the
# emotion's.
_CLAIMED = ("AU10", "AU16", "AU18", "AU19", "AU20", "AU22", "AU24", "AU25", "AU26", "AU27", "AU28_bottom")
_COLUMNS = np.flatnonzero(STANDARD.layout(_CLAIMED).claimed)
SPEECH_CHANNELS = tuple(STANDARD.names[column] for column in _COLUMNS)
POSES = np.array([STANDARD.pose(shape)[_COLUMNS] for shape in SHAPES.values()])  # [VISEMES, SPEECH_CHANNELS]

Table = dict[str, tuple[str, ...]]


def _table(**symbols: str) -> Table:
    """A key such as `aa_ih` is a glide from one viseme to the next."""
    return {symbol: tuple(key.split("_")) for key, listed in symbols.items() for symbol in listed.split()}


_TABLES: dict[str, Table] = {
    "oculus": {name.casefold(): (name,) for name in VISEMES} | _table(ih="i", oh="o", ou="u"),
    "arpabet": _table(
        sil="sil sp spn pau h#", PP="p b m em", FF="f v", TH="th dh", DD="t d dx", kk="k g ng eng hh h q",
        CH="ch jh sh zh", SS="s z", nn="n l en el nx", RR="r er axr", aa="aa ae", E="eh ah ax", ih="ih iy ix y",
        oh="ao", ou="uw uh ux w wh", aa_ih="ay", aa_ou="aw", E_ih="ey", oh_ih="oy", oh_ou="ow",
    ),
    "ipa": _table(
        sil="_ | ‖ , . ; : ! ?", PP="p b m ɓ ʙ ʘ", FF="f v ɱ ʋ ⱱ ɸ β", TH="θ ð", DD="t d ʈ ɖ ɗ ɾ ɽ ǀ ǃ ǁ ǂ",
        kk="k g ɡ ŋ h c ɟ q ɢ ɠ ʛ ʄ ɴ x ɣ χ ʁ ʀ ħ ʕ ɦ ʔ ʡ ʜ ʢ ɰ ʝ", CH="ʃ ʒ ʂ ʐ ɕ ʑ ʧ ʤ ʨ ʥ ɧ", SS="s z ʦ ʣ",
        nn="n l ɲ ɳ ɫ ɭ ʎ ʟ ɬ ɮ ɺ", RR="r ɹ ɻ ɝ ɚ", aa="a ɑ æ ɶ", E="e ɛ ə ʌ ɐ ɜ ɘ ɤ", ih="i ɪ j ɨ ᵻ ɯ",
        oh="o ɔ ɒ œ ø ɞ ɵ", ou="u ʊ w ʍ y ʏ ʉ ᵿ ɥ",
    ),
    "polly": _table(
        sil="sil", PP="p", FF="f B", TH="T", DD="t", kk="k", CH="S", SS="s", nn="l J", RR="r", aa="a", E="e E @",
        ih="i", oh="o O", ou="u",
    ),
    "azure": _table(
        sil="0", PP="21", FF="18", TH="17", DD="19", kk="12 20", CH="16", SS="15", nn="14", RR="5 13", aa="2",
        E="1 4", ih="6", oh="3 8", ou="7", aa_ou="9", oh_ih="10", aa_ih="11",
    ),
    "rhubarb": _table(sil="x", PP="a", kk="b", E="c", aa="d", oh="e", ou="f", FF="g", nn="h"),
}  # fmt: skip
ALPHABETS = tuple(_TABLES)
_MAX_SYMBOL_LENGTH = 32


def checked_alphabet(name: str) -> str:
    if (alphabet := name.strip().casefold()) not in _TABLES:
        raise HefesError(f"unknown alphabet {quoted(name)}; name one of {', '.join(ALPHABETS)}")
    return alphabet


def visemes_of(symbol: str, alphabet: str) -> tuple[str, ...]:
    """One viseme for most symbols, two for a diphthong, and none for a lone IPA mark of stress or length."""
    if len(symbol) > _MAX_SYMBOL_LENGTH:
        raise HefesError(f"{quoted(symbol)} is too long for one symbol")
    return _visemes_of(symbol.strip(), checked_alphabet(alphabet))


@lru_cache(maxsize=4096)
def _visemes_of(symbol: str, alphabet: str) -> tuple[str, ...]:
    table = _TABLES[alphabet]
    if alphabet in ("ipa", "arpabet") and symbol in ("", "sil", "sp", "spn"):  # how aligners write a pause
        return (REST,)
    if alphabet == "ipa":
        letters = [char for char in unicodedata.normalize("NFD", symbol) if not _is_mark(char)]
        if unknown := [letter for letter in letters if letter not in table]:
            raise HefesError(f"{quoted(symbol)} is not IPA: it has {quoted(unknown[0])}")
        visemes = tuple(dict.fromkeys(table[letter][0] for letter in letters))
        return visemes[1:] if visemes in (("DD", "CH"), ("DD", "SS")) else visemes
    key = symbol if alphabet == "polly" else symbol.casefold()
    key = key.rstrip("012") if alphabet == "arpabet" else key.removeprefix("viseme_")
    if key not in table:
        raise HefesError(f"{quoted(symbol)} is not in the {alphabet} alphabet; {suggestion('', table)}")
    return table[key]


def _is_mark(char: str) -> bool:
    return unicodedata.category(char) in ("Mn", "Lm", "Sk", "Cf", "Pc") and char != "_"
