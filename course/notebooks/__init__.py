"""Notebooks as documents: making them from their source, reading them, and rebuilding a worked one."""
