"""Small files with known contents, for tests of what happens to choices."""

import io

import numpy as np
import openpyxl
import pandas as pd

from rocauc_core.ingest.readers.files import File
from rocauc_core.ui.workspace import Workspace


def month(seed, churn_share, size=80):
    """Neither class's word says that it is positive, so the rarer one is suggested."""
    generator = np.random.default_rng(seed)
    churned = np.arange(size) < churn_share * size

    def score(strength):
        return np.round(1 / (1 + np.exp(-generator.normal(size=size) - strength * (churned - 0.5))), 4)

    return pd.DataFrame(
        {
            "id": [f"C{number:03}" for number in generator.permutation(size)],
            "outcome": np.where(churned, "解約", "継続"),
            "p_a": score(2),
            "p_b": score(1.2),
            "area": generator.choice(["east", "west", "north"], size),
            "plan": np.where(np.arange(size) % 3, "gold", "basic"),
        }
    )


def csv_file(name, frame, encoding="utf-8"):
    return File(name, frame.to_csv(index=False).encode(encoding))


def book_file(name, titled=(), **sheets):
    book, target = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for title, frame in sheets.items():
        sheet = book.create_sheet(title)
        for row in [*[["Monthly results"], []] * (title in titled), list(frame), *frame.to_numpy().tolist()]:
            sheet.append(row)
    book.save(target)
    return File(name, target.getvalue())


def settled(space):
    """What the app does after every callback."""
    if space.draft and not space.draft.is_tried:
        space.settle()
    return space


def uploaded(*files):
    space = Workspace()
    space.receive(list(files))
    return settled(space)


def said(space):
    return " ".join(note.say() for note in space.reading.request.notes)
