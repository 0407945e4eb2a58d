"""Between a workspace and the store. It knows nothing of Streamlit."""

from dataclasses import replace

from rocauc_core.analyses import classes
from rocauc_core.errors import quoted
from rocauc_core.i18n import _
from rocauc_core.loading.load import Reading
from rocauc_core.loading.request import Request
from rocauc_core.measures import measure
from rocauc_core.store import reviews
from rocauc_core.store.choices import ListChoices, SavedChoices
from rocauc_core.store.reviews import Content, Entry
from rocauc_core.store.settings_file import write_settings
from rocauc_core.ui.customers import Customers, opened
from rocauc_core.ui.workspace import SAVED, Draft, Source, Stored, Workspace


def save(space: Workspace, holder: str, name: str, *, as_copy: bool = False) -> Entry:
    source, model, customers = space.source, space.model, space.source.customers
    mailing = ListChoices(bool(customers.file), customers.layout, customers.columns, customers.top, customers.hold_out)
    choices = SavedChoices(
        write_settings(space.review, source.reading.request.layouts).decode(), mailing, source.view, source.demo
    )
    over = source.stored.entry if source.stored and not as_copy else None
    overview = classes.overview(space.review)
    result = (measure("macro").name, overview.averages["macro"].auc) if overview else (model.name, model.estimate.auc)
    entry = reviews.save(holder, name, Content(source.files, choices.written()), *result, over)
    space.keep_as(source, entry)
    return entry


def open_saved(space: Workspace, holder: str, review: str, *, discard: bool = False) -> None:
    """Unsaved changes to it stay, unless they are to be discarded."""
    key = SAVED + review
    if (source := space.sources.get(key)) and source.has_changes and not discard:
        _replace_draft(
            space,
            Draft(
                key,
                source.reading.request,
                None,
                source.reading,
                arrives=lambda reading: replace(source, reading=reading),
            ),
        )
    else:
        _bring(space, key, *reviews.read(holder, review), is_own=True)


def open_copy(space: Workspace, entry: Entry, content: Content) -> None:
    _bring(space, "copy", entry, content, is_own=False)
    space.note(lambda: _("This is your own copy of a shared review. Nothing that you do here changes the original."))


def _bring(space: Workspace, key: str, entry: Entry, content: Content, *, is_own: bool) -> None:
    saved = SavedChoices.read(content.choices)
    mailing, file = saved.mailing, content.files[-1] if saved.mailing.has_file else None

    def arrives(reading: Reading) -> Source:
        table = opened(file, mailing.layout) if file else None
        customers = Customers(file, mailing.layout, table, mailing.columns, mailing.top, mailing.hold_out)
        source = Source(reading, dict(saved.view), customers, name=entry.name, demo=saved.demo)
        return replace(source, stored=Stored(entry, source.state)) if is_own else source

    _replace_draft(space, Draft(key, Request(saved.without_list_file(content.files), saved.choices), arrives=arrives))


def _replace_draft(space: Workspace, draft: Draft) -> None:
    waiting, space.draft, space.saved = space.draft, draft, None
    if waiting:
        name = quoted(" + ".join(file.name for file in waiting.request.files))
        space.note(
            lambda: _(
                "{file} was still waiting for your answer, and is set aside. Upload it again to go on.", file=name
            )
        )


def apply_to_new_file(space: Workspace, holder: str, review: str) -> None:
    """A file that is waiting with a question is that new file."""
    space.saved = SavedChoices.read(reviews.choices_of(holder, review)).choices
    if space.draft:
        space.apply(space.saved)
