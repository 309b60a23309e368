"""The docs' plots: small SVG files that change only when their figures do."""

from contextlib import contextmanager

from matplotlib import rc_context
from matplotlib.figure import Figure


@contextmanager
def svg_plot(path, **axes_options):
    with rc_context({"svg.fonttype": "none", "svg.hashsalt": "", "font.size": 9}):
        figure = Figure((4.8, 3), layout="constrained")
        axes = figure.subplots(subplot_kw=axes_options)
        yield axes
        axes.minorticks_off()
        axes.legend(frameon=False)
        figure.savefig(path, metadata={"Date": None, "Creator": None})
