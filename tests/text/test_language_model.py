import numpy as np
from py3langid.langid import MODEL_DIR, MODEL_FILE
from py3langid.modelio import load_model

from khabar.text.language_model import language_model


def test_the_tables_are_those_that_the_package_loads():
    weights, _, classes, moves, move_rows, features = load_model(MODEL_DIR / MODEL_FILE)
    tables = language_model().result()
    assert tables["ptc"].tobytes() == weights.tobytes()
    assert tables["classes"].tolist() == classes
    assert np.array_equal(tables["nextmove"], moves)
    assert np.array_equal(tables["nextmove_row"], move_rows)
    assert np.array_equal(tables["out_feat"], features)
