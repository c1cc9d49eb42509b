"""`rocteach build`: from `notebooks/` to `source/`, `release/` and `solutions/`."""
