"""One HTML file that opens with no network and no server."""

from rocauc_core.charts import live
from rocauc_core.exports.outline import outline, title
from rocauc_core.i18n import language
from rocauc_core.metrics.bootstrap import Bands
from rocauc_core.present.html import templates
from rocauc_core.review import Review


def html_report(review: Review, bands: Bands | None = None) -> bytes:
    page = (
        templates()
        .get_template("report.html")
        .render(
            title=title(review),
            language=language.get(),
            sections=outline(review, bands),
            styles=live.web_asset("view.css"),
            script=live.script(),
            plotly=live.plotly_bundle().read_text(encoding="utf-8"),
        )
    )
    return page.encode()
