"""A review as a document. Every format has the same sections, for every model, the one in use first."""

import platform
from dataclasses import replace
from functools import cache
from itertools import groupby

from rocauc_core import __version__
from rocauc_core.analyses import analyses, calibration, compare, front_page, roc, section_titles
from rocauc_core.blocks import Block, Record, Section
from rocauc_core.errors import quoted
from rocauc_core.i18n import _
from rocauc_core.render.json import as_json
from rocauc_core.render.text import as_text
from rocauc_core.review import ModelReview, Review
from rocauc_core.settings import SectionName

JSON_VERSION = 1


def title(review: Review) -> str:
    return _("Review of {file}", file=review.dataset.table.name)


def possible_sections(review: Review) -> list[SectionName]:
    """Those after the summary, without working any of them out."""
    predictions = review.predictions
    applies: dict[SectionName, object] = {
        "summary": False,
        "classes": predictions.classes,
        "compare": review.has_rivals,
        "calibration": any(model.is_probability for model in review.detailed),
        "stability": predictions.parts
        or predictions.folds
        or predictions.dates is not None
        or "date_order" in review.dataset.questions,
        "weak_spots": review.settings.weak_spots,
        "segments": review.settings.segment,
    }
    return [name for name in section_titles() if applies.get(name, True)]


def chosen_sections(review: Review) -> list[SectionName]:
    every = possible_sections(review)
    if chosen := review.settings.sections:
        return [name for name in every if name in chosen]
    return [name for name in every if name != "mailing" or front_page.is_about_mailing(review)]


def sections(review: Review) -> list[Section]:
    chosen, active, has_classes = chosen_sections(review), review.active, bool(review.predictions.classes)
    front = Section(
        section_titles()["summary"], list(filter(None, front_page.blocks(review))), None if has_classes else active.name
    )
    of_models = [
        name for name in chosen if any(each.section == name and not each.of_review for each in analyses().values())
    ]
    own = []
    if "calibration" in chosen and review.has_rivals:
        review.of_each(calibration.results)  # the slowest part, and quicker for two at a time
    for model in review.detailed if of_models else ():
        is_on_front = model.name == active.name and not has_classes
        own += _sections_of(model, of_models if is_on_front else ["summary", *of_models])
    if has_classes and own:
        lead_in = _("What follows is about {name} against the other classes.", name=quoted(active.name))
        own[0] = replace(own[0], blocks=[lead_in, *own[0].blocks])
    overview = _sections_of(review, [name for name in chosen if name == "classes"])
    return [front, *overview, *own, *_sections_of(review, [name for name in chosen if name != "classes"])]


def _sections_of(subject: ModelReview | Review, chosen: list[SectionName]) -> list[Section]:
    model = subject.name if isinstance(subject, ModelReview) else None
    own = (each for each in analyses().values() if each.of_review == (model is None) and each.section in chosen)
    found = [
        Section(section_titles()[name], [block for each in group for block in each.blocks(subject) if block], model)
        for name, group in groupby(own, lambda each: each.section)
    ]
    return [section for section in found if section.blocks]


def results(review: Review) -> Record:
    def merged(subject: ModelReview | Review) -> Record:
        own = (each for each in analyses().values() if each.of_review == (subject is review))
        return {key: value for each in own for key, value in each.results(subject).items()}

    return {"format_version": JSON_VERSION, "models": review.of_each(merged)} | merged(review)


@cache
def _software() -> str:
    from importlib.metadata import version

    libraries = ", ".join(f"{name} {version(name)}" for name in ("numpy", "scipy", "polars"))
    return f"rocauc {__version__}, Python {platform.python_version()}, {libraries}"


def _provenance(review: Review) -> Section:
    """For files that are passed on. Hashing a large input would take a good part of a report's time."""
    lines: list[Block] = [_("Software: {versions}.", versions=_software())]
    lines += [
        _("SHA-256 of {file}: {digest}", file=quoted(file.name), digest=file.sha256)
        for file in review.dataset.files
        if file.data
    ]
    return Section(_("Software and files"), lines)


def render(review: Review, kind: str, name: str | None = None) -> bytes:
    if kind == "json":
        return as_json(results(review))
    review = review if review.start else compare.on_best(review)
    if kind == "text":
        return as_text(sections(review))
    every = sections(review) + ([_provenance(review)] if "methods" in chosen_sections(review) else [])
    if kind == "html":
        from rocauc_core.render.html import as_html

        return as_html(name or title(review), every).encode()
    from rocauc_core.render.xlsx import as_workbook

    curves = review.detailed if "threshold" in chosen_sections(review) else []
    return as_workbook(
        title(review), every + [Section(_("ROC curve"), [roc.table(each)], each.name) for each in curves]
    )
