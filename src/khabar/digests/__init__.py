"""The main job: build a digest, add to it, and keep it in a folder.

`Digest` is the public face, and `State` is all that a digest knows. `build` makes the first state, and `adding` makes
each later one. `tables` turns a state into tables and an edition. `folder`, `database`, `edits`, `publish` and `seal`
look after the files.
"""
