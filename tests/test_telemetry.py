"""No dependency reports to its maker. Each run is a process of its own, since they read their switches on import."""

import os
import subprocess
import sys

SWITCHES = {"ORT_DISABLE_TELEMETRY": "1", "HF_HUB_DISABLE_TELEMETRY": "1", "RAY_USAGE_STATS_ENABLED": "0"}


def printed(script, **settings):
    environment = {name: value for name, value in os.environ.items() if name not in SWITCHES} | settings
    done = subprocess.run([sys.executable, "-c", script], env=environment, capture_output=True, text=True, check=True)
    return done.stdout.split()


def test_importing_khabar_sets_the_switches_before_it_imports_any_of_those_libraries():
    script = f"""
import os, sys, khabar
print(*map(os.getenv, {list(SWITCHES)}), *sys.modules.keys() & {{"onnxruntime", "huggingface_hub", "ray"}})
"""
    assert printed(script) == list(SWITCHES.values())


def test_libraries_that_the_program_imported_first_are_switched_off_too():
    script = """
import onnxruntime
from huggingface_hub import constants
onnxruntime.disable_telemetry_events = lambda: print("off")
import khabar
print(constants.HF_HUB_DISABLE_TELEMETRY)
"""
    # The variable keeps the test itself from reporting. khabar cannot know whether it was set in time.
    assert printed(script, ORT_DISABLE_TELEMETRY="1") == ["off", "True"]
