"""The text that governs a question: the right documents, as amended, with their exceptions."""
