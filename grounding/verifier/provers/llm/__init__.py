"""The LLM prover: a model points at lines and writes steps, and code checks them."""
