"""A classroom as a folder: making it, releasing its lessons, and updating them under the marks."""
