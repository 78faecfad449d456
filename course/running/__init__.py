"""Running a notebook: the kernels, their isolation, and many at once."""
