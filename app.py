"""The page list. Run it with `rocauc`, or with `streamlit run app.py`."""

from pathlib import Path

import streamlit as st

from rocauc_core.analyses import analyses, section_titles
from rocauc_core.i18n import _
from rocauc_core.server.guard import MIDDLEWARE
from rocauc_core.server.lifespan import lifespan
from rocauc_core.server.routes import routes
from rocauc_core.ui import shell

PAGES = Path(__file__).parent / "pages"


def pages(hidden: set[str]) -> dict[str, st.Page]:
    titles = {each.page: section_titles()[each.section] for each in analyses().values() if each.page}
    titles |= {"data": _("Data"), "report": _("Save and share"), "learn": _("Learn")}
    return {
        name: st.Page(
            PAGES / f"{name}.py",
            title=title,
            url_path=name.replace("_", "-"),
            default=name == "roc",
            visibility="hidden" if name in hidden else "visible",
        )
        for name, title in titles.items()
    }


def main() -> None:
    shell.run(pages)


app = st.App(main, routes=routes(), middleware=MIDDLEWARE, lifespan=lifespan)
