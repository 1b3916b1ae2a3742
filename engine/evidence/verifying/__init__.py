"""From a claim to its verdict, across sources and registries."""
