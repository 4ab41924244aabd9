from typing import Any

from django.dispatch import Signal
from django.utils.module_loading import import_string


def on(signal: Signal, argument: str, function: str) -> None:
    """Pass one of a signal's arguments to a function. It is imported on first use, so that commands start quickly."""

    def receive(**arguments: Any) -> None:
        import_string(function)(arguments[argument])

    signal.connect(receive, weak=False)
