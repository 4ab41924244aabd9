"""What writes proofs."""
