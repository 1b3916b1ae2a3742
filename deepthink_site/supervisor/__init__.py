"""Starts, watches and stops the web server, the worker cluster and the model process."""
