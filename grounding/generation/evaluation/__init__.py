"""`hcp evaluate --snapshot`: scoring a template or a question set against reference answers."""

from grounding.generation.evaluation.running import command

__all__ = ["command"]
