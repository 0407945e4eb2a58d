"""A review as a document. Every format has the same analyses, for every model, the one in use first."""

import platform
from dataclasses import replace
from itertools import groupby

from rocauc_core import __version__
from rocauc_core.analyses import analyses, roc
from rocauc_core.blocks import Block, Record, Section
from rocauc_core.errors import quoted
from rocauc_core.i18n import _
from rocauc_core.render.json import as_json
from rocauc_core.render.text import as_text
from rocauc_core.review import ModelReview, Review

JSON_VERSION = 1


def title(review: Review) -> str:
    return _("Review of {file}", file=review.dataset.table.name)


def sections(review: Review) -> list[Section]:
    own, shared = [section for model in review.detailed for section in _sections_of(model)], _sections_of(review)
    if not review.predictions.classes:
        return own + shared
    overview, *rest = shared
    lead_in = _("What follows is about {name} against the other classes.", name=quoted(review.active.name))
    return [replace(overview, blocks=[*overview.blocks, lead_in]), *own, *rest]


def _sections_of(subject: ModelReview | Review) -> list[Section]:
    model = subject.name if isinstance(subject, ModelReview) else None
    own = (each for each in analyses().values() if each.of_review == (model is None))
    found = [
        Section(name, [block for each in group for block in each.blocks(subject) if block], model)
        for name, group in groupby(own, lambda each: each.section)
    ]
    return [section for section in found if section.blocks]


def results(review: Review) -> Record:
    def merged(subject: ModelReview | Review) -> Record:
        own = (each for each in analyses().values() if each.of_review == (subject is review))
        return {key: value for each in own for key, value in each.results(subject).items()}

    return {"format_version": JSON_VERSION, "models": review.of_each(merged)} | merged(review)


def _provenance(review: Review) -> Section:
    """For files that are passed on. Hashing a large input would take a good part of a report's time."""
    from importlib.metadata import version

    libraries = ", ".join(f"{name} {version(name)}" for name in ("numpy", "scipy", "polars"))
    software = f"rocauc {__version__}, Python {platform.python_version()}, {libraries}"
    lines: list[Block] = [_("Software: {versions}.", versions=software)]
    lines += [
        _("SHA-256 of {file}: {digest}", file=quoted(file.name), digest=file.sha256)
        for file in review.dataset.files
        if file.data
    ]
    return Section(_("Software and files"), lines)


def render(review: Review, kind: str, name: str | None = None) -> bytes:
    if kind == "json":
        return as_json(results(review))
    if kind == "text":
        return as_text(sections(review))
    every = [*sections(review), _provenance(review)]
    if kind == "html":
        from rocauc_core.render.html import as_html

        return as_html(name or title(review), every).encode()
    from rocauc_core.render.xlsx import as_workbook

    return as_workbook(
        title(review), every + [Section(_("ROC curve"), [roc.table(each)], each.name) for each in review.detailed]
    )
