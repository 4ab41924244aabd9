"""Measures the verifier on labelled cases, beside three simple gates. Plain Python."""
