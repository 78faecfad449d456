"""How `explain` works. Read the modules in this order, and stop when you have seen enough.

api                  the arguments, and which method to call
importance, curves   shuffling; PDP, ICE and ALE (`grids` chooses the values along a curve)
coalitions, shapley  Shapley values from their definition; the table of them, by the quickest route
what_if              the `predict` that those loops are given: these rows, with that column replaced
"""
