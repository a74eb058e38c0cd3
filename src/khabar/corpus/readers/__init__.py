"""One reader for each format of file. `formats.py` lists them."""
