"""What code decides, as pure functions."""
