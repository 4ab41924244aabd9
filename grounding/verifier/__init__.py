"""Checks an answer against documents. Plain Python: importing it loads no Django and no model."""

from grounding.verifier.catalogue import RULES
from grounding.verifier.governing.corpus import Corpus, MemoryCorpus
from grounding.verifier.governing.source import Source
from grounding.verifier.policy import PRESETS, Policy, PolicyError
from grounding.verifier.submission import Field, Submission, SuppliedCitation
from grounding.verifier.verdict import Citation, ClaimResult, FieldResult, Finding, Verdict
from grounding.verifier.verification import verify, verify_many

__all__ = [
    "PRESETS",
    "RULES",
    "Citation",
    "ClaimResult",
    "Corpus",
    "Field",
    "FieldResult",
    "Finding",
    "MemoryCorpus",
    "Policy",
    "PolicyError",
    "Source",
    "Submission",
    "SuppliedCitation",
    "Verdict",
    "verify",
    "verify_many",
]
