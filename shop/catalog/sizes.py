"""The smaller copies of an image, from which a browser picks the one that suits its screen."""

WIDTHS = (160, 400, 800, 1200, 1600)


def copy_widths(full_width: int) -> list[int]:
    return sorted({min(width, full_width) for width in WIDTHS})


def copy_name(name: str, width: int) -> str:
    return f"{name.rpartition('.')[0]}-{width}.webp"
