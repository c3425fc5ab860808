"""Finding where words divide into morphemes, when no hyphens say."""
