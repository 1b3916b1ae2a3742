"""`deepthink skill`: the Claude Code skill that drives the command."""
