"""The switches that stop khabar's dependencies from reporting to their makers."""

import os
import sys

# Each library reads its variable when it starts. The hub's also covers Transformers and the Xet downloader.
SWITCHES = {"ORT_DISABLE_TELEMETRY": "1", "HF_HUB_DISABLE_TELEMETRY": "1", "RAY_USAGE_STATS_ENABLED": "0"}


def turn_off_telemetry() -> None:
    """Switch off the libraries that will be imported, and those that the program has imported already."""
    os.environ.update(SWITCHES)
    if onnxruntime := sys.modules.get("onnxruntime"):
        onnxruntime.disable_telemetry_events()
    if hub_settings := sys.modules.get("huggingface_hub.constants"):
        vars(hub_settings)["HF_HUB_DISABLE_TELEMETRY"] = True
