"""Builds the entailment adapter and the score weights from the project's own cases."""
