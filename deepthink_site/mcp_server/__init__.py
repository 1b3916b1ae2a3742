"""`deepthink mcp`: sessions and claim checking as tools for an agent."""
