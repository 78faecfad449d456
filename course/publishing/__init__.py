"""The lessons in other forms, made from the solutions' stored outputs: slides, and the site."""
