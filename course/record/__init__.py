"""The record of marks.

It stores facts: attempts, their results, the roster and the instructor's decisions. Whose each attempt is,
and which counts, is worked out afresh from all of them, so the order in which they came plays no part.

facts, store            what is kept, and where
intake, batch           a download's files become attempts, and their notebooks are run
people, counting        whose each attempt is, and which of a person's attempts counts
seating, sheets, copies the attempt that counts goes into nbgrader's tables and folders, for Formgrader
standing, summary       the marks as they now stand, and what the instructor is told
migration, terms        a classroom of an earlier release, and a new term
upkeep                  the steps that every command takes before and after it changes the record
"""
