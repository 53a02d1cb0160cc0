"""Self-contained HTML pages: everything is escaped, and nothing is fetched or run."""

import base64
import io
from collections.abc import Callable
from typing import Any

from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined

from veilbench import __version__

# Okabe and Ito's colours, which colour-blind readers can tell apart.
_COLOURS = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000", "#999999"]
_FIGURE_STYLE = {
    "axes.spines.top": False,
    "axes.spines.right": False,
    "font.size": 9,
    "legend.frameon": False,
    # The browser's fonts cover scripts that matplotlib's do not.
    "svg.fonttype": "none",
    "svg.hashsalt": "veilbench",
    "text.parse_math": False,
}


def render_page(package: str, template: str, **values: object) -> str:
    """Render a file in `package`'s templates folder. It may extend "base.html"."""
    environment = Environment(
        loader=ChoiceLoader([PackageLoader(package), PackageLoader(__package__)]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    return environment.get_template(template).render(version=__version__, **values)


def figure_uri(draw: Callable[[Any], None], size: tuple[float, float] = (9, 3.4)) -> str:
    """Let `draw` fill a matplotlib Figure of `size` inches, and return it for an `img`'s `src`."""
    import matplotlib
    from matplotlib.figure import Figure
    from matplotlib.rcsetup import cycler

    image = io.BytesIO()
    colours = {"axes.prop_cycle": cycler(color=_COLOURS)}
    with matplotlib.rc_context(_FIGURE_STYLE | colours):
        figure = Figure(figsize=size, layout="constrained")
        draw(figure)
        figure.savefig(image, format="svg", metadata={"Date": None, "Creator": None})
    return "data:image/svg+xml;base64," + base64.b64encode(image.getvalue()).decode()
