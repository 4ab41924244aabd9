"""From lines of text and a template, through the model, to a draft and remarks on it. No database."""
