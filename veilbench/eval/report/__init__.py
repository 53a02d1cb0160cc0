"""Each table is laid out once (`sections`), and rendered as HTML, Markdown and LaTeX."""
