"""The LLM prover in service: its exam, its work on held runs, and its record."""
