"""The model process, and the client through which workers reach it."""
