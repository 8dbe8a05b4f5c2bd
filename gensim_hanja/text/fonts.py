"""Find installed fonts that can draw Hangul, Hanja and kana."""

from gensim_hanja._core.extras import require


def cjk_families(text: str) -> list[str]:
    """Matplotlib font families that between them have the glyphs of `text`, best first."""
    font_manager = require("matplotlib.font_manager", "plot")
    wanted = {ord(character) for character in text if not character.isspace()}
    default = font_manager.findfont("DejaVu Sans")
    # Matplotlib's own list is cached, and misses fonts installed since.
    covered = {
        path: wanted.intersection(charmap)
        for path in sorted([default, *font_manager.findSystemFonts()])
        if (charmap := _charmap(path))
    }
    families = []
    while wanted:
        path = max(covered, key=lambda path: (len(covered[path] & wanted), "Regular" in path))
        if not covered[path] & wanted:
            break
        wanted -= covered[path]
        font_manager.fontManager.addfont(path)
        families.append(font_manager.get_font(path).family_name)
    missing = "".join(
        sorted(chr(code) for code in wanted if code < 0x10000 and chr(code).isalpha())
    )
    if missing:
        raise OSError(
            f"no installed font can draw {missing[:10]}. Install Noto Sans CJK "
            "(on Debian and Ubuntu: apt install fonts-noto-cjk)."
        )
    return [*families, "DejaVu Sans"]


def _charmap(path: str) -> set[int]:
    from matplotlib.ft2font import FT2Font

    try:
        font = FT2Font(path)
    except (OSError, RuntimeError):  # Bitmap-only or damaged.
        return set()
    return set(font.get_charmap()) if font.scalable else set()
