"""One file per phase. A phase knows none of the others."""
