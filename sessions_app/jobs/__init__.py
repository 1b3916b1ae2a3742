"""The one job runner, whether the server or the terminal started the session."""
