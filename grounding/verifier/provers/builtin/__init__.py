"""The prover that needs no LLM."""
