"""Checks in code for what a judge reads past. A guard can only take a verdict away."""
