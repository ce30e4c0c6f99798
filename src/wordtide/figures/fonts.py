"""Fonts of this machine for the scripts that matplotlib's own font lacks."""

import logging
from functools import cache

from matplotlib import font_manager, ft2font

# A fallback font often lacks a bold face, which is no news to the user.
logging.getLogger("matplotlib.font_manager").setLevel(logging.ERROR)


@cache
def fallbacks(signs: frozenset[str]) -> tuple[list[str], frozenset[str]]:
    """Font families to add for these signs, and the signs that no font has."""
    usual = font_manager.get_font(font_manager.findfont("DejaVu Sans"))
    missing = {sign for sign in signs if sign.isprintable() and not usual.get_char_index(ord(sign))}
    families = []
    for path in _installed() if missing else ():
        try:
            font = ft2font.FT2Font(path)
            if font.scalable and (covered := {sign for sign in missing if font.get_char_index(ord(sign))}):
                font_manager.fontManager.addfont(path)
                families.append(font.family_name)
                missing -= covered
        except (RuntimeError, OSError):  # a font that FreeType cannot read
            continue
        if not missing:
            break
    return families, frozenset(missing)


@cache
def _installed() -> list[str]:
    """Plain sans-serif faces first. matplotlib's own list would miss fonts installed since it was cached."""
    return sorted(font_manager.findSystemFonts(), key=lambda path: ("Sans" not in path, "Bold" in path, path))
