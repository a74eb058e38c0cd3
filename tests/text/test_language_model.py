import subprocess
import sys

import numpy as np
from py3langid.langid import MODEL_DIR, MODEL_FILE
from py3langid.modelio import load_model

from khabar.text.language_model import language_tables


def test_the_tables_are_those_that_the_package_loads():
    weights, _, classes, moves, move_rows, features = load_model(MODEL_DIR / MODEL_FILE)
    tables = language_tables()
    assert tables["ptc"].tobytes() == weights.tobytes()
    assert tables["classes"].tolist() == classes
    assert np.array_equal(tables["nextmove"], moves)
    assert np.array_equal(tables["nextmove_row"], move_rows)
    assert np.array_equal(tables["out_feat"], features)


def test_a_process_that_is_forked_while_the_model_unpacks_gets_the_tables():
    script = """
import os, signal
from khabar.text.language_model import language_model, language_tables
language_model()
if os.fork() == 0:
    signal.alarm(60)
    print(len(language_tables()["classes"]), flush=True)
    os._exit(0)
os.wait()
"""
    run = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    assert int(run.stdout) == len(language_tables()["classes"])
