"""The main job: build a digest, and keep it in a folder."""
