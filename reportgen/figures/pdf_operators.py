"""Hold a figure that is painted for PDF. The process that writes it needs no matplotlib."""

from msgspec import Struct

# What the operators call our font, by whether it is bold.
FONT_NAMES = {False: "FigureRegular", True: "FigureBold"}


class Operators(Struct, frozen=True):
    """`content` measures points from the top left, and gives each letter as its UTF-16 code.

    `letters` holds the letters that it sets, by whether they are bold.
    """

    content: bytes
    letters: dict[bool, str]
