"""The research engine: plain Python, values in and values out. Start at `pipeline.py`."""
