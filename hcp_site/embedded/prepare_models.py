"""Downloads and converts the models, unless that has been done."""

import sys

from grounding.verifier.provers.builtin import scoring

if __name__ == "__main__":
    try:
        scoring.prepare()
    except scoring.ModelUnavailableError as error:
        sys.exit(str(error))
    except KeyboardInterrupt:
        sys.exit(1)
