"""Sentences and tables as plain text, for a terminal."""

from collections.abc import Sequence

from rocauc_core.blocks import Block, Cell, Section, Sentence, Table
from rocauc_core.formatting import printable, width


def sentences(block: Block) -> list[str]:
    if isinstance(block, Sentence):
        return [printable(text) for text in (block.text, block.detail) if text]
    return [printable(block)] if isinstance(block, str) else []


def as_text(sections: Sequence[Section]) -> bytes:
    parts: list[str] = []
    for before, section in zip((None, *sections), sections, strict=False):
        if not (section.model and before and before.model == section.model):
            parts.append(f"== {printable(section.model or section.title)} ==")
        for block in section.blocks:
            parts += [_table(block)] if isinstance(block, Table) else sentences(block)
    return ("\n\n".join(parts) + "\n").encode()


def _table(table: Table) -> str:
    rows = [[printable(str(cell)) for cell in row] for row in [list[Cell](table.headers), *table.rows]]
    widths, numeric = [max(map(width, column)) for column in zip(*rows, strict=True)], table.numeric

    def pad(text: str, columns: int, to_right: bool) -> str:
        space = " " * (columns - width(text))
        return space + text if to_right else text + space

    lines = ["  ".join(map(pad, row, widths, numeric)).rstrip() for row in rows]
    return "\n  ".join([table.title, *lines, *map(printable, table.notes)])
