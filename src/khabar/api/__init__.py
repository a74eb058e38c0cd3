"""The main jobs, as functions. Each has its own file, so that it does not wait for the imports of the others."""
