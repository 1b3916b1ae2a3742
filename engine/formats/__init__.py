"""A report in other forms than Markdown. `word` and `pdf` load large libraries: import late."""
