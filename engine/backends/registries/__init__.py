"""Registries of works, one to a file. Each fits `Lister` in `engine/works/catalogue.py`."""
