"""What the words in a prediction file mean: column names, label values and missing values."""

import re
import unicodedata
from decimal import Decimal


def _trimmed(text: str) -> str:
    return unicodedata.normalize("NFKC", text).strip(" \t\r\n\x00\ufeff\u200b")


def fold(text: str) -> str:
    """Text as it is compared: without regard to case, width or outer spaces."""
    return _trimmed(text).casefold()


# One number as a tool prints it: tensor(0.31, device='cuda:0'), np.float32(0.31), [0.31], or *0.69 for the likeliest.
# Exactly one group matches. Python and Polars both read this pattern.
_BARE = r"([+-]?[0-9]*\.?[0-9]+\.?(?:[eE][+-]?[0-9]+)?)"
WRAPPED_NUMBER = (
    rf"^(?:[A-Za-z_.]{{4,}}[0-9]*\(\[*\s*{_BARE}\s*\]*(?:,\s*[a-z_]+=.*)?\)|\[+\s*{_BARE}\s*\]+|\*{_BARE})$"
)
_WRAPPED_NUMBER = re.compile(WRAPPED_NUMBER)


def unwrapped(text: str) -> str:
    found = _WRAPPED_NUMBER.match(text)
    return "".join(found.groups("")).removesuffix(".") if found else text


def tidy(text: str) -> str:
    """A label or segment value as it is shown: `1.0` and `tensor(1)` are `1`."""
    text = unwrapped(_trimmed(text))
    if re.fullmatch(r"[+-]?\d{1,15}([.,]0+|(\.\d+)?[eE][+-]?0?\d)|\+\d+", text) and not re.fullmatch(
        r"[1-9]\d+,000", text
    ):
        return format(Decimal(text.replace(",", ".")).normalize() + 0, "f")
    return text


def value_key(text: str) -> str:
    return tidy(text).casefold()


def class_key(text: str) -> str:
    """A class without what tools put around it: `2:yes`, `LABEL_1`, `b'yes'`."""
    return value_key(re.sub(r"^(?:\d+:|_*label_+)(.+)$|^b'(.+)'$", r"\1\2", fold(text)))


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


def natural_key(text: str) -> list[str | int]:
    """Sorts Fold2 before Fold10."""
    return [int(part) if at % 2 else part for at, part in enumerate(re.split(r"([0-9]{1,30})", fold(text)))]


def name_parts(name: str) -> list[str]:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", unicodedata.normalize("NFKC", name))
    return re.findall(r"[a-zà-ÿ]+|\d+|[^\W\da-zà-ÿ_]+", spaced.casefold())


class Vocabulary:
    """Words that give a column's role: whole words in Latin script, any part of the name in Japanese."""

    def __init__(self, words: str, *others: "Vocabulary") -> None:
        self.words: frozenset[str] = _set(words).union(*(other.words for other in others))
        self.japanese = sorted((word for word in self.words if word[0] > "\u3000"), key=len, reverse=True)

    def __contains__(self, name: str) -> bool:
        return self.has_any(name_parts(name))

    def has_any(self, parts: list[str]) -> bool:
        return not self.words.isdisjoint(parts) or any(
            word in part for part in parts if not part.isascii() for word in self.japanese
        )

    def has_all(self, parts: list[str]) -> bool:
        """Whether a name says nothing else, apart from numbers and single letters."""
        rest = " ".join(part for part in parts if part not in self.words)
        for word in () if rest.isascii() else self.japanese:
            rest = rest.replace(word, " ")
        return all(len(part) == 1 or part.isdigit() for part in rest.split())


TRUTH = Vocabulary(
    "ytrue true truth actual actuals target outcome obs observed gt gold 正解 実績 目的変数 真値 実際 実測 転帰"
)
# Some tools give these names to their prediction.
LABEL = Vocabulary("label labels y ラベル", TRUTH)
# What models are built to predict.
OUTCOME = Vocabulary(
    "class response responded responder churn churned converted conversion default defaulted fraud diagnosis survived "
    "cancelled canceled exited attrition died death readmitted kündigung 解約 退会 反応 成約 不正 診断 クラス"
)
# As often a fact about a customer as the outcome.
EVENT = Vocabulary(
    "result status event subscribed disease purchase purchased bought clicked joined left résultat ergebnis "
    "結果 入会 購入 申込",
    OUTCOME,
)
FLAG = Vocabulary("is has flag フラグ 有無")
EARLIER = Vocabulary("previous prev prior past last history ever 前回 過去 前年 履歴")
NOT_A_LABEL = Vocabulary("sex gender split fold resample error correct threshold treatment 性別 正誤")
PREDICTED = Vocabulary(
    "pred preds predict predicted prediction predictions ypred yhat hat estimate scored 予測 判定 推定"
)
CONFIDENCE = Vocabulary("confidence conf certainty 確信度 信頼度")
PROBABILITY = Vocabulary(
    "prob probs proba probas probability probabilities probabilité wahrscheinlichkeit p pd propensity likelihood "
    "posterior softmax 確率",
    CONFIDENCE,
)
MODEL = Vocabulary(
    "model models classifier clf estimator learner algorithm algo champion challenger xgb xgboost lgbm lightgbm "
    "catboost logistic logreg forest rf gbm svm nn モデル 手法 アルゴリズム"
)
SCORE = Vocabulary(
    "score scores yscore logit logits risk rating points output distribution decision スコア 点数 得点 リスク",
    PROBABILITY,
    MODEL,
)
# A name made only of these says "score" or "label" and no more; "CreditScore" and "target_region" say more.
ROLE = Vocabulary(
    "new old raw final test val valid oof value name ground encoded positive pos function baseline "
    "column col var variable 値 新 旧",
    LABEL,
    EVENT,
    FLAG,
    PREDICTED,
    SCORE,
)
ROW_NUMBER = Vocabulary("index idx unnamed row rownames no nr number inst seq 連番 行番号 項番")
ID = Vocabulary(
    "id ids uid uuid key code customerid userid kundennr identifiant zip postcode phone tel 番号 コード", ROW_NUMBER
)
# What tells apart the repeated rows of one subject.
OCCASION = Vocabulary(
    "visit time date day week month quarter year period wave session fold repeat resample eye side site "
    "回 日 月 年 週 時点"
)
COUNT = _set("count counts n freq frequency 件数 人数 度数")
# A plain "weight" may be a patient's.
SAMPLING_WEIGHT = [[first, last] for first in ("sample", "sampling") for last in ("weight", "weights")]
AMOUNT = Vocabulary("age amount value revenue price cost alter âge edad età betrag umsatz 年齢 金額 売上")
NOT_A_SCORE = Vocabulary(
    "year month day date time timestamp fold weight weights w wt count rank decile percentile threshold version "
    "jahr datum 日付 年度 重み ウェイト 件数 順位 閾値",
    AMOUNT,
)
_ANY_ROLE = Vocabulary("", LABEL, EVENT, FLAG, PREDICTED, SCORE, ID)


def names_a_role(name: str) -> bool:
    return len(name) <= 40 and name in _ANY_ROLE
