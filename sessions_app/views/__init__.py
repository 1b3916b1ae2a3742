"""Pages. A view parses, calls an action or a selector, and responds."""
