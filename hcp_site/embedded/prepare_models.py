"""Downloads and converts the models, unless that has been done."""

import sys

from grounding.verifier.provers.builtin import scoring
from inference import entailment, hub

WITHOUT_ADAPTER = (
    "Warning: {} does not have the weights that HCP's legal adapter was trained for. It runs without the adapter, "
    "so verdicts differ from those that the manual measures."
)


def adapter_warning() -> str:
    name = entailment.model_name()
    return "" if hub.fingerprint(hub.locate(name)) == entailment.ADAPTED_FINGERPRINT else WITHOUT_ADAPTER.format(name)


if __name__ == "__main__":
    try:
        scoring.prepare()
        if warning := adapter_warning():
            print(warning, file=sys.stderr)
    except scoring.ModelUnavailableError as error:
        sys.exit(str(error))
    except KeyboardInterrupt:
        sys.exit(1)
