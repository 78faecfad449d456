"""Each lesson's checks, diagnoses and hints.

Python finds these modules as part of `helpers.exercises`, so import them by that name: `helpers.exercises.lesson_12`.
"""
