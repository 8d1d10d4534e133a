"""Sphinx's settings for `make docs`."""

from octathlon import __version__

project = "Octathlon"
release = __version__
extensions = ["myst_parser"]
myst_heading_anchors = 4
html_theme = "furo"
html_show_copyright = False
