"""The verifier and the index remember sentences that they have parsed, and know nothing of purges."""

import sys

PACKAGES = ("grounding.verifier.", "ingestion.index.")


def clear_text_caches() -> None:
    """Empty each bounded `lru_cache` in those packages. Unbounded ones hold models and word lists."""
    modules = [module for name, module in sys.modules.copy().items() if name.startswith(PACKAGES)]
    for value in [value for module in modules for value in vars(module).copy().values()]:
        if hasattr(value, "cache_parameters") and value.cache_parameters()["maxsize"]:
            value.cache_clear()
