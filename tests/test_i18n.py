import ast
import re
import threading
from pathlib import Path

from rocauc_core.i18n import _, catalogue, speaking

ROOT = Path(__file__).parent.parent


def calls():
    """Every call of `_`. Babel's own extractor would miss those inside f-strings."""
    for path in (ROOT / "app.py", *sorted(ROOT.glob("pages/*.py")), *sorted(ROOT.glob("rocauc_core/**/*.py"))):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Call) and getattr(node.func, "id", None) == "_":
                yield node.args[0].value, {keyword.arg for keyword in node.keywords}


def messages():
    return list(dict.fromkeys(message for message, _names in calls()))


def placeholders(text):
    return set(re.findall(r"\{(\w*)\}", text))


def test_every_message_is_translated_and_none_is_left_over():
    assert set(messages()) ^ set(catalogue("ja")) == set()


def test_translations_keep_their_placeholders():
    assert [english for english, text in catalogue("ja").items() if placeholders(english) != placeholders(text)] == []


def test_every_placeholder_is_given_a_value():
    assert [message for message, names in calls() if None not in names and names != placeholders(message)] == []


def test_the_fields_own_terms_are_used():
    everything = " ".join(catalogue("ja").values())
    terms = "ROC曲線", "閾値", "真陽性率", "偽陽性率", "混同行列", "適合率", "再現率", "ゲインチャート"
    assert [term for term in terms if term not in everything] == []


def test_the_language_is_not_shared_between_threads():
    seen = []
    with speaking("ja"):
        other = threading.Thread(target=lambda: seen.append(_("Threshold")))
        other.start()
        other.join()
        seen.append(_("Threshold"))
    assert seen == ["Threshold", "閾値"]
