"""The record of marks: which file counts, what is stored, and what is read back."""
