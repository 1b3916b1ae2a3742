"""From passages to claims, and to the gaps that those leave."""
