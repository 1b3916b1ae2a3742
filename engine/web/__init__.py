"""The web as a source: what to ask whom, and which results and pages count. No I/O of its own."""
