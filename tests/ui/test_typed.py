import pytest

from rocauc_core import InputError
from rocauc_core.ui.typed import typed_number


@pytest.mark.parametrize("locale", ["en-US", "de-DE", "ja", None, "no such"])
@pytest.mark.parametrize(
    ("text", "value"),
    [
        *[("0,85", 0.85), ("0.85", 0.85), ("0,125", 0.125), ("0.125", 0.125), (".5", 0.5), ("12,5", 12.5), ("", None)],
        *[("1,000,000", 1e6), ("1.000.000", 1e6), ("1.250,50", 1250.5), ("1,250.50", 1250.5), ("500 000", 5e5)],
        *[("８０円", 80), ("−3", -3), ("1e-05", 1e-5), ("90 %", 90), ("0.30000000000000004", 0.1 + 0.2)],
    ],
)
def test_what_can_mean_one_thing_means_it_everywhere(text, value, locale):
    assert typed_number(text, locale) == value


def test_the_browsers_language_settles_three_digits_after_a_mark():
    assert [typed_number(text, "en-GB") for text in ("1,250", "1.250")] == [1250, 1.25]
    assert typed_number("1,250", "fr-FR") == 1.25
    assert [typed_number(text, "de-DE", whole=True) for text in ("1,250", "1.250")] == [1250, 1250]
    with pytest.raises(InputError, match="Type 1,25 or 1250"):
        typed_number("1.250", "de-DE")


@pytest.mark.parametrize("text", ["abc", "nan", "inf", "1e999", "1,2,3", "%", "1e99999999999999999999", "5k"])
def test_other_text_is_refused(text):
    with pytest.raises(InputError, match="not a number"):
        typed_number(text, "en")


def test_people_are_whole():
    with pytest.raises(InputError, match="not a whole number"):
        typed_number("2.5", "en", whole=True)
