"""HTML, PDF, Markdown and JSON from finished results."""
