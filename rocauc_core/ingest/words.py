"""What the words in a prediction file mean: column names, label values, missing values and totals."""

import re
import unicodedata
from decimal import Decimal


def _trimmed(text: str) -> str:
    return unicodedata.normalize("NFKC", text).strip(" \t\r\n\x00\ufeff\u200b")


def fold(text: str) -> str:
    """Text as it is compared: without regard to case, width or outer spaces."""
    return _trimmed(text).casefold()


def tidy(text: str) -> str:
    """A label or segment value as it is shown: `1.0` is `1`."""
    text = _trimmed(text)
    if re.fullmatch(r"[+-]?\d{1,15}([.,]0+|(\.\d+)?[eE][+-]?0?\d)|\+\d+", text) and not re.fullmatch(
        r"[1-9]\d+,000", text
    ):
        return format(Decimal(text.replace(",", ".")).normalize() + 0, "f")
    return text


def value_key(text: str) -> str:
    return tidy(text).casefold()


def _set(words: str) -> frozenset[str]:
    return frozenset(word.replace("~", " ") for word in words.split())


MISSING = _set(
    r"na n/a n.a. n.a nan -nan null <na> nat \n (null) (blank) (空白) missing . 欠損 欠測 "
    "#n/a #n/a~n/a #na #div/0! #value! #ref! #name? #num! #null! #spill! #calc! #getting_data "
    "#nv #wert! #zahl! #bezug! #valeur! #nom? #nombre! #¡div/0!"
) | {""}
# No number is written like this, but a class may be: "-" against "+", "none" against "fraud".
MAYBE_MISSING = _set("- -- — – − ― ー ? none nil 不明")
NO_NUMBER = MISSING | MAYBE_MISSING

TOTAL = (
    r"^(?:(?:grand |sub-? ?)?totals?(?: général)?|sum|summe|gesamt(?:summe|ergebnis)?|somme|totale|totaal"
    r"|合 ?計|総合?計|小計|計|.{1,30} (?:total|集計|計|ergebnis))\s*[:：]?$"
)
SUMMARY = _set("average avg mean median count min max mittelwert moyenne 平均 平均値 件数")

_POSITIVE = _set(
    "1 true t yes y positive pos + ja j oui si sí sim wahr vrai verdadero positiv positif event case fraud churn "
    "churned default defaulted malignant spam responded responder converted diseased dead died "
    "あり 有 有り はい 陽性 正例 真 ○ 〇 ◯ 該当"
)
_NEGATIVE = _set(
    "0 -1 false f no n negative neg - − nein non não falsch faux falso negativ négatif none control normal benign "
    "healthy legit legitimate ham なし 無 無し いいえ 陰性 負例 偽 × ✕ 正常"
)
_NEGATIONS = ("non", "not", "no", "un", "didnot", "nicht", "kein", "非", "未", "不", "無")
_NEGATING_ENDS = (
    ("", "なし"),
    ("あり", "なし"),
    ("有り", "無し"),
    ("有", "無"),
    ("", "せず"),
    ("する", "しない"),
    ("した", "しない"),
    ("", "しない"),
)


def polarity(key: str) -> int:
    """1 for a word that says yes, -1 for one that says no, else 0."""
    return (key in _POSITIVE) - (key in _NEGATIVE)


def positive_word(first: str, second: str) -> str | None:
    """Which of two label values is positive by its wording, if the wording says."""
    for word, other in ((first, second), (second, first)):
        plain, negated = (re.sub(r"[\W_]", "", text) for text in (word, other))
        if plain and (
            any(negated == prefix + plain.removesuffix("済") for prefix in _NEGATIONS)
            or any(plain.endswith(yes) and negated == plain.removesuffix(yes) + no for yes, no in _NEGATING_ENDS)
        ):
            # "abnormal" and "unhealthy" negate a word that already says no.
            return other if polarity(word) < 0 else word
    # A lone letter says yes or no only beside its partner: F is also female.
    if any(len(key) == 1 and key.isascii() and key.isalpha() for key in (first, second)) and not (
        polarity(first) and polarity(second)
    ):
        return None
    lead = polarity(first) - polarity(second)
    return first if lead > 0 else second if lead < 0 else None


def name_parts(name: str) -> list[str]:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", unicodedata.normalize("NFKC", name))
    return re.findall(r"[a-zà-ÿ]+|\d+|[^\W\da-zà-ÿ_]+", spaced.casefold())


class Vocabulary:
    """Words that give a column's role: whole words in Latin script, any part of the name in Japanese."""

    def __init__(self, words: str) -> None:
        self.words = _set(words)
        self.japanese = [word for word in self.words if word[0] > "\u3000"]

    def __contains__(self, name: str) -> bool:
        parts = name_parts(name)
        return not self.words.isdisjoint(parts) or any(word in part for part in parts for word in self.japanese)


LABEL = Vocabulary(
    "label labels y ytrue true truth actual actuals target outcome obs observed gt "
    "ラベル 正解 実績 目的変数 真値 実際 実測 転帰"
)
EVENT = Vocabulary(
    "class response responded responder result status event churn churned converted conversion subscribed default "
    "defaulted fraud is diagnosis disease purchased bought clicked joined survived flag résultat kündigung ergebnis "
    "結果 入会 解約 退会 反応 購入 成約 申込 不正 フラグ 有無 診断 クラス"
)
PREDICTED = Vocabulary("pred preds predict predicted prediction predictions ypred yhat hat estimate 予測 判定 推定")
SCORE = Vocabulary(
    "score scores yscore prob probs proba probability probabilities probabilité wahrscheinlichkeit p pd logit risk "
    "confidence propensity likelihood rating model champion challenger xgb xgboost lgbm lightgbm logistic logreg "
    "スコア 確率 確信度 点数 得点 リスク モデル"
)
ID = Vocabulary(
    "id ids uid uuid index idx key unnamed row rownames no nr number code customerid userid kundennr identifiant "
    "zip postcode phone tel 番号 コード 連番"
)
COUNT = _set("count counts n freq frequency 件数 人数 度数")
# A plain "weight" may be a patient's.
SAMPLING_WEIGHT = [[first, last] for first in ("sample", "sampling") for last in ("weight", "weights")]
NOT_A_SCORE = Vocabulary(
    "age year month day date time timestamp fold weight weights w wt count amount value revenue price cost rank decile "
    "percentile threshold version alter âge edad età jahr datum betrag umsatz "
    "年齢 日付 年度 重み ウェイト 金額 売上 件数 順位 閾値"
)


def names_a_role(name: str) -> bool:
    return len(name) <= 40 and any(name in role for role in (LABEL, EVENT, PREDICTED, SCORE, ID))
