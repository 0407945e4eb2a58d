"""Numbers as people type them. A browser's own number field would drop a decimal comma, and make 85 of 0,85."""

import math
import re
from contextlib import suppress

from babel import Locale, UnknownLocaleError
from babel.numbers import NumberFormatError, get_decimal_symbol, parse_decimal

from rocauc_core.errors import InputError, quoted
from rocauc_core.formatting import exact
from rocauc_core.i18n import _
from rocauc_core.ingest.words import fold


def typed_number(text: str, locale: str | None, *, whole: bool = False) -> float | None:
    """None for an empty field. `locale` is the browser's, which says what the comma in 1,250 is."""
    if not (digits := re.sub(r"[\s'’%$€£¥円]", "", fold(text)).replace("−", "-")) and not text.strip():
        return None
    with_point, with_comma = _read(digits, "en"), _read(digits, "de")
    readings = {value for value in (with_point, with_comma) if value is not None}
    if not readings:
        raise InputError(_("{text} is not a number.", text=quoted(text)))
    if len(readings) == 1:
        value = readings.pop()
    elif whole:
        value = max(readings, key=abs)
    elif not _has_decimal_comma(locale) and with_point is not None:
        value = with_point
    elif "," in digits and with_comma is not None:
        value = with_comma
    else:
        small, large = sorted(readings, key=abs)
        raise InputError(
            _(
                "{text} could be either of two numbers. Type {small} or {large}.",
                text=quoted(text),
                small=exact(small).replace(".", ","),
                large=exact(large),
            )
        )
    if whole and not value.is_integer():
        raise InputError(_("{text} is not a whole number.", text=quoted(text)))
    return value


def _read(digits: str, convention: str) -> float | None:
    with suppress(NumberFormatError, ArithmeticError, ValueError):
        if math.isfinite(value := float(parse_decimal(digits, convention, strict=True))):
            return value
    return None


def _has_decimal_comma(locale: str | None) -> bool:
    with suppress(UnknownLocaleError, ValueError):
        return get_decimal_symbol(Locale.parse(locale or "en", sep="-")) == ","
    return False
