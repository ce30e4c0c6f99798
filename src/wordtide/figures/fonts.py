"""Fonts of this machine for the scripts that matplotlib's own font lacks."""

import logging
import unicodedata
from contextlib import suppress
from functools import cache

from matplotlib import font_manager
from matplotlib.ft2font import FT2Font

# A fallback font often lacks a bold face, which is no news to the user.
logging.getLogger("matplotlib.font_manager").setLevel(logging.ERROR)

CHARSETS = {"SC": "gb2312", "TC": "big5", "JP": "shift_jis"}


@cache
def fallbacks(signs: frozenset[str], language: str = "") -> tuple[list[str], frozenset[str]]:
    """Font families to add for these signs, and the signs that no font has."""
    usual = font_manager.get_font(font_manager.findfont("DejaVu Sans"))
    missing = {sign for sign in signs if sign.isprintable() and not usual.get_char_index(ord(sign))}
    families, region = [], _region(missing, language)
    for path in sorted(_installed(), key=lambda path: region not in path) if missing else ():
        with suppress(RuntimeError, OSError):  # a font that FreeType cannot read
            font = FT2Font(path)
            if font.scalable and (covered := {sign for sign in missing if font.get_char_index(ord(sign))}):
                font_manager.fontManager.addfont(path)
                faces = [FT2Font(path, face_index=at).family_name for at in range(font.num_faces)]
                families.append(min(faces, key=lambda family: region not in family))
                missing -= covered
        if not missing:
            break
    return families, frozenset(missing)


def _region(signs: set[str], language: str) -> str:
    """Whose shapes Chinese characters should have, as fonts' names abbreviate it."""
    scripts = {sign: unicodedata.name(sign, "").partition(" ")[0] for sign in signs}
    if language == "ko" or "HANGUL" in scripts.values():
        return "KR"
    if language == "ja" or {"HIRAGANA", "KATAKANA"}.intersection(scripts.values()):
        return "JP"
    han = [sign for sign in signs if scripts[sign] == "CJK"]
    if not han:
        return ""
    return max(
        CHARSETS, key=lambda region: sum(bool(sign.encode(CHARSETS[region], "ignore")) for sign in han)
    )


@cache
def _installed() -> list[str]:
    """Plain sans-serif faces first. matplotlib's own list would miss fonts installed since it was cached."""
    return sorted(font_manager.findSystemFonts(), key=lambda path: ("Sans" not in path, "Bold" in path, path))
