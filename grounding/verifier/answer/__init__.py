"""From an answer to its claims."""
