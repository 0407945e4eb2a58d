"""Excel's number formats that make a code of a number: `000000`, `000-0000`, `"C"0000`."""

import math
import re

# For each section of a format: the largest number that it is for, and its characters, with None for each digit.
Padding = list[tuple[float, list[str | None]]]

_LITERAL = r'"[^"]*"|\\.|[-() ]'
_SECTION = re.compile(rf"(?:\[<=(\d+)\]|\[[A-Za-z$][^\]]*\])*((?:0|{_LITERAL})*0)(?:_.)?")


def padding_of(code: str) -> Padding:
    """Empty for other formats. A unit after the digits, or a point or comma among them, is the sign of a quantity."""
    padding: Padding = []
    for text in code.split(";"):
        if not (section := _SECTION.fullmatch(text)):
            break
        characters: list[str | None] = []
        for token in re.findall(f"0|{_LITERAL}", section[2]):
            characters += [None] if token == "0" else token[1:] if token[0] == "\\" else token.strip('"')
        if characters.count(None) < 2 or {".", ","} & set(characters) or characters[0] == "-":
            break
        padding.append((float(section[1] or math.inf), characters))
    return padding


def padded(number: int, padding: Padding) -> str | None:
    characters = next((characters for largest, characters in padding if number <= largest), None)
    if characters is None:
        return None
    places = characters.count(None)
    digits = str(number).zfill(places)
    surplus = len(digits) - places  # goes to the first place
    pieces = iter([digits[: surplus + 1], *digits[surplus + 1 :]])
    return "".join(next(pieces) if character is None else character for character in characters)
