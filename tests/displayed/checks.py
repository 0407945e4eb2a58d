"""Each part of a review, as shown, against the oracle. The same check serves every medium that has the part."""

import html
import re
from itertools import combinations

import numpy as np
import pytest
from sklearn.isotonic import IsotonicRegression

from tests.displayed.reading import NUMBER, reads_as

INTERVAL = "95% interval"
CELLS = {"True positives": "tp", "False positives": "fp", "False negatives": "fn", "True negatives": "tn"}
RATES = {"Recall": "recall", "Specificity": "specificity", "Precision": "precision", "F1": "f1"}
AMOUNTS = {"Flagged": "flagged", "Cost": "cost"}
FAULTS = ("too high", "too low", "too extreme", "too timid", "too sure", "run backwards")


def says(text, sentence, *values):
    """`sentence` is there, and wherever it is, its {} are these numbers."""
    found = list(re.finditer(f"({NUMBER})".join(map(re.escape, sentence.split("{}"))), text))
    assert found, f"{sentence!r} is not said"
    for match in found:
        assert all(reads_as(*pair) for pair in zip(match.groups(), values, strict=True)), f"{match[0]!r}, not {values}"


def has_row(shown, title, row, values):
    for header, value in values.items():
        if value is not None:
            text = shown.cell(title, row, header)
            assert reads_as(text, value), f"{title} / {row} / {header} is {text!r}, not {value}"


def under(headers, values):
    return {header: values.get(key) for header, key in headers.items()}


def trace(chart, name):
    """The points of the line whose name starts so."""
    line = next(each for each in chart["data"] if each["name"].startswith(name))
    return np.array(line["x"], float), np.array(line["y"], float), line


def legend(chart):
    return "\n".join(html.unescape(each["name"]) for each in chart["data"])


def close(values):
    return pytest.approx(np.array(values, float), rel=1e-7, abs=1e-7, nan_ok=True)


def headline(shown, model):
    says(shown.text, "AUC {}: a positive outranks a negative {} of the time", model.auc, model.auc)
    says(shown.text, "{} cases, {} of them positive (“outcome” is “yes”)", model.cases, model.positives)
    says(shown.text, "95% interval of the AUC: {} to {}", *model.area["auc_ci"])
    assert ("worse than guessing" in shown.text) == (model.auc < 0.5)
    assert ("rough guide" in shown.text) == model.area["small_sample"]
    if model.case.unscored:
        says(shown.text, "Rows left out: {}", model.case.unscored)


def corrections(shown, model):
    settings = model.settings
    assert ("weighted by the column “amount”" in shown.text) == (model.case.amount == "weight")
    if "prevalence" in settings:
        says(shown.text, "true share of positives of {}", settings["prevalence"])
    if "list_size" in settings:
        says(shown.text, "any cost are for a list of {}", settings["list_size"])
    elif "prevalence" in settings:
        says(shown.text, "any cost are for {} cases", model.population)


def conclusion(shown, model):
    at = model.at_threshold
    sentence = "At a threshold of {} it flags {}, with a recall of {} and a precision of {}"
    says(shown.text, sentence, at["threshold"], at["flagged"], at["recall"], at["precision"])


def at_threshold(shown, model, *, with_matrix=True):
    at = model.at_threshold
    rows = (
        RATES | AMOUNTS | {"NPV": "npv", "Accuracy": "accuracy", "Balanced accuracy": "balanced_accuracy", "MCC": "mcc"}
    )
    rows |= {"Positive likelihood ratio": "positive_likelihood", "Negative likelihood ratio": "negative_likelihood"}
    for row, key in (rows | CELLS | {"Threshold": "threshold"} if with_matrix else rows).items():
        has_row(shown, "At the threshold", row, {"Value": at.get(key), INTERVAL: at.get(f"{key}_ci")})


def whole_curve(shown, model):
    title, curve, part = "Over all thresholds", model.curve, model.curve["partial_auc"]
    has_row(shown, title, "AUC", {"Value": model.auc, INTERVAL: model.area["auc_ci"]})
    rows = under({"Gini": "gini", "KS": "ks", "Average precision": "average_precision"}, curve)
    for row, value in (rows | {"Partial AUC": part["raw"], "Partial AUC, McClish": part["standardized"]}).items():
        has_row(shown, title, row, {"Value": value})
    says(shown.text, "partial AUC up to a false positive rate of {}", part["max_fpr"])


def cutoffs(shown, model):
    limits = model.settings.get("constraints", {})
    names = {"youden": "Youden", "top_left": "Nearest top left", "f1": "Best F1", "min_cost": "Lowest cost"}
    for goal, limit in limits.items():
        names[goal] = (
            f"At most {limit:,} flagged" if goal == "max_flagged" else f"{goal[4:].title()} at least {limit:.1%}"
        )
    for goal, at in model.cutoffs.items():
        threshold = "Flag nobody" if np.isinf(at["threshold"]) else at["threshold"]
        has_row(shown, "Suggested cut-offs", names[goal], under(RATES | AMOUNTS, at) | {"Threshold": threshold})
        assert ("In force" in shown.cell("Suggested cut-offs", names[goal], "Note")) == model.is_in_force(goal)


def gain_sentence(text, gain):
    says(text, "Mailing {} brings {} responses", gain["mailed"], gain["scored"])
    if "alike" in text:
        says(text, "brings {} responses, in score order and at random alike", gain["random"])
    else:
        extra = gain["scored"] - gain["random"]
        sentence = f"and {{}} at random: {{}} {'more' if extra > 0 else 'fewer'}, {{}} times as many"
        says(text, sentence, gain["random"], abs(extra), gain["lift"])


def responses(shown, model):
    headers = {"Mailed": "mailed", "In score order": "scored", "At random": "random", "Lift": "lift"}
    has_row(shown, "Responses", 0, under(headers, model.gain()))


def deciles(shown, model):
    headers = {"Mailed": "mailed", "Responses": "responses", "Response rate": "rate", "Lift": "lift"}
    headers |= {"Share of responses so far": "captured", "Lift so far": "cumulative_lift"}
    for number, decile in enumerate(model.deciles, 1):
        has_row(shown, "Deciles", str(number), under(headers, decile))


def plan_sentence(shown, model):
    if not (plan := model.campaign):
        assert "for a profit of" not in shown.text
    elif plan["mailed"]:
        cause = "The budget sets" if plan["set_by"] == "budget" else "Profit sets"
        says(shown.text, f"Mail {{}} for a profit of {{}}. {cause}", plan["mailed"], plan["profit"])
    else:
        says(shown.text, "Mail nobody")


def campaign(shown, model):
    plan_sentence(shown, model)
    headers = {"Mailed": "mailed", "Responses": "responses", "Spend": "spend", "Profit": "profit", "ROI": "roi"}
    has_row(shown, "Best campaign", 0, under(headers | {"Profit at random": "random_profit"}, model.campaign or {}))


def winner(shown, review):
    if len(review.ranked) < 2:
        return
    best, second = (model.name for model in review.ranked[:2])
    test = review.pairs[best, second]
    is_won = not review.backwards and test["better"] == best
    assert ("ranks better" in shown.text) == is_won
    if review.backwards:
        says(shown.text, f"below 0.5: “{review.backwards[0].name}” ({{}})", review.backwards[0].auc)
        return
    if is_won:
        says(shown.text, f"“{best}” ranks better than “{second}”: its AUC is {{}} higher", test["difference"])
    else:
        says(shown.text, f"cannot tell “{best}” from “{second}”: a gap in AUC of {{}}", test["difference"])
    says(shown.text, "(p {}" if test["p_holm"] < 0.001 else "(p = {}", test["p_holm"])


def differences(shown, review):
    headers = {"Cases": "n", "Difference in AUC": "difference", INTERVAL: "ci", "p-value": "p"}
    headers |= {"p-value, Holm": "p_holm"} if len(review.ranked) > 2 else {}
    for a, b in combinations(review.ranked, 2):
        values = under(headers, review.pairs[a.name, b.name]) | {"DeLong test": "Paired"}
        has_row(shown, "Differences", f"{a.name} − {b.name}", values)


def models(shown, review):
    headers = {"AUC": "auc", INTERVAL: "auc_ci", "Average precision": "average_precision", "KS": "ks", "Cases": "n"}
    for place, model in enumerate(review.ranked if review.pairs else ()):
        direction = "Higher scores" if model.sign == 1 else "Lower scores"
        values = under(headers, model.area | model.curve) | {"Model": model.name, "Positive means": direction}
        has_row(shown, "Models", place, values)


def segments(shown, model):
    rates = {"Recall": "recall", "False positive rate": "fpr", "Precision": "precision"}
    for name, segment in model.segments.items():
        has_row(shown, "Segments", name, under({"Cases": "n", "AUC": "auc"}, segment.area))
        has_row(shown, "Matrix by segment", name, under(CELLS, segment.at(model.threshold)))
        has_row(shown, "Rates by segment", name, under(rates, segment.at(model.threshold)))


def calibration(shown, model, *, is_active=True):
    if not model.is_probability:
        assert "The model predicts" not in shown.text
        return
    fit = model.calibration
    says(shown.text, "The model predicts {} positives on average, and {} are", fit["predicted"], fit["observed"])
    if "(slope" in shown.text:
        says(shown.text, "(slope {})", fit["slope"])
    if is_active:
        verdict = re.search("The model predicts.*", shown.text)[0]
        assert [fault for fault in FAULTS if fault in verdict] == [*filter(None, [model.case.calibration])]
    headers = {"Brier score": "brier", "Log loss": "log_loss"}
    headers |= {"Calibration slope": "slope", "Calibration intercept": "intercept"}
    has_row(shown, "Calibration", 0, under(headers, fit | model.losses))


def reliability(shown, model):
    headers = {
        "Cases": "n",
        "Predicted probability": "predicted",
        "Observed share": "observed",
        INTERVAL: "observed_ci",
    }
    for number, group in enumerate(model.calibration["groups"] if model.is_probability else ()):
        has_row(shown, "Reliability", number, under(headers, group))


def account(shown, review):
    has_row(shown, "Account of rows", "Used", dict.fromkeys(review.models, review.case.size))
    if review.case.unscored:
        has_row(shown, "Account of rows", "No score", dict.fromkeys(review.models, review.case.unscored))


def threshold_slider(shown, model):
    view = shown.view("threshold")
    slider, stops = view["slider"], view["slider"]["stops"]
    assert stops["value"][slider["index"]] == model.threshold
    assert ("at or above" if model.sign == 1 else "at or below") in slider["note"]
    assert set(model.scores) <= set(stops["value"])

    (tp, fn), (fp, tn) = (row["cells"] for row in view["matrix"]["rows"])
    assert [row["name"] for row in view["matrix"]["rows"]] == ["Actually positive", "Actually negative"]
    assert view["matrix"]["columns"] == ["Called positive", "Called negative"]
    assert [cell["name"] for cell in (tp, fp, fn, tn)] == list(CELLS)
    fields = {each["name"]: each["field"] for each in (tp, fp, fn, tn, *view["tiles"], slider["label"])}
    assert {"Flagged"} <= set(fields) or not {"list_size", "prevalence"} & set(model.settings)
    assert ("Cost" in fields) == ("cost_fp" in model.settings)
    keys = CELLS | RATES | AMOUNTS | {"FPR": "fpr", "Threshold": "threshold"}
    marker = shown.chart("ROC curve")["follow"]
    for index, value in enumerate(stops["value"]):
        at = model.at(value) | {"threshold": value}
        for name in fields.keys() & keys.keys():
            assert reads_as(stops[fields[name]][index], at[keys[name]]), f"{name} at {value}"
        assert np.allclose([stops[marker[axis]][index] for axis in "xy"], [at["fpr"], at["recall"]])


def _follows_thresholds(line, model, x, y, start=0):
    every = [model.at(float(threshold)) for threshold in line["customdata"][start:]]
    assert np.array([line["x"][start:], line["y"][start:]]) == close([[at[key] for at in every] for key in (x, y)])


def roc_charts(shown, review):
    active = review.active
    for model in review.ranked:
        says(legend(shown.chart("ROC curve")), f"{model.name}: AUC {{}}", model.auc)
        says(
            legend(shown.chart("Precision–recall curve")),
            f"{model.name}: average precision {{}}",
            model.curve["average_precision"],
        )
    _follows_thresholds(trace(shown.chart("ROC curve"), active.name)[2], active, "fpr", "recall")
    _follows_thresholds(trace(shown.chart("Precision–recall curve"), active.name)[2], active, "recall", "precision", 1)
    says(legend(shown.chart("Precision–recall curve")), "Guessing: {}", active.share)
    for name, rows in (("Positive: yes", active.labels), ("Negative: no", ~active.labels)):
        x, y, _line = trace(shown.chart("Score distributions"), name)
        inner = active.sign * x[2:-2:2]
        beyond = [np.average(active.merit[rows] >= edge, weights=active.mass[rows]) for edge in inner]
        below = y[1:-1:2].cumsum()[:-1]
        assert (1 - below if active.sign == 1 else below) == close(beyond)
    if "cost_fp" in active.settings:
        x, y, _line = trace(shown.chart("Cost against threshold"), active.name)
        assert y == close([active.at(threshold)["cost"] for threshold in x])


def mailing_slider(shown, model):
    view = shown.view("mailed")
    slider, stops = view["slider"], view["slider"]["stops"]
    assert stops["value"][slider["index"]] == model.gain()["mailed"]
    says(slider["note"], "Out of a list of {}", model.population)
    for mailed, label, sentence in zip(
        stops["value"], stops[slider["label"]["field"]], stops[view["sentence"]], strict=True
    ):
        says(label, "{} ({})", mailed, mailed / model.population)
        if mailed:
            gain_sentence(sentence, model.gain(mailed))


def gain_charts(shown, model):
    x, y, _line = trace(shown.chart("Gain chart"), "In score order")
    assert y == pytest.approx(model.brought_in(x), abs=1e-8 * model.population)
    x, y, _line = trace(shown.chart("Gain chart"), "At random")
    assert y == close(x * model.share)
    if plan := model.campaign:
        for name, key in (("In score order", "profit"), ("At random", "random_profit"), ("Best number", "profit")):
            x, y, _line = trace(shown.chart("Profit curve"), name)
            assert y == pytest.approx(model.money(x)[key], abs=1e-6 * model.population)
        assert x.tolist() == [plan["mailed"]]


def _has_intervals(chart, expected):
    x, _y, dots = trace(chart, "With 95")
    ends = x - dots["error_x"]["arrayminus"], x + dots["error_x"]["array"]
    assert chart["layout"]["yaxis"]["ticktext"] == list(expected)
    assert np.transpose([x, *ends]) == close([[value, *interval] for value, interval in expected.values()])


def comparison_charts(shown, review):
    if review.pairs:
        for model in review.ranked:
            sentence = f"{model.name}: AUC {{}} ({{}} to {{}})"
            says(legend(shown.chart("ROC curves")), sentence, model.auc, *model.area["auc_ci"])
        tests = {f"{a.name} − {b.name}": review.pairs[a.name, b.name] for a, b in combinations(review.ranked, 2)}
        _has_intervals(
            shown.chart("Differences in AUC"), {name: (test["difference"], test["ci"]) for name, test in tests.items()}
        )


def segment_chart(shown, model):
    if found := dict(sorted(model.segments.items(), key=lambda item: item[1].auc)):
        _has_intervals(
            shown.chart("AUC by segment"), {name: (each.auc, each.area["auc_ci"]) for name, each in found.items()}
        )


def calibration_charts(shown, model):
    if not model.is_probability:
        return
    diagram, groups = shown.chart("Reliability diagram"), model.calibration["groups"]
    drawn = [group for group in groups if group["observed"] or diagram["layout"]["yaxis"].get("type") != "log"]
    x, y, _line = trace(diagram, "Groups")
    assert np.transpose([x, y]) == close([[group["predicted"], group["observed"]] for group in drawn])
    x, y, _line = trace(shown.chart("Reliability diagram"), "Isotonic")
    assert y == close(IsotonicRegression().fit(model.scores, model.labels, model.people).predict(x))
    x, y, _line = trace(shown.chart("Decision curve"), model.name)
    assert y == close([model.net_benefit(threshold) for threshold in x])
    x, y, _line = trace(shown.chart("Decision curve"), "Treat all")
    assert y == close(model.share - (1 - model.share) * x / (1 - x))
