"""Checks a whole memo, opinion or brief against sealed documents, and comments on its exact words."""
