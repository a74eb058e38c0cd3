"""A bench's folder and what goes in it: tables, charts, LaTeX and the HTML report."""
