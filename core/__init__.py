"""What every app shares. It imports none of them."""

import os

# Libraries read these when they are imported, so they are set first. Child processes inherit them.
NO_TELEMETRY = ("DO_NOT_TRACK", "HF_HUB_DISABLE_TELEMETRY", "ORT_DISABLE_TELEMETRY", "VLLM_NO_USAGE_STATS")
os.environ.update(dict.fromkeys(NO_TELEMETRY, "1"))
