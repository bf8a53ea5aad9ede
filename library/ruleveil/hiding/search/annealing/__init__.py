"""Simulated annealing over a model's candidate edits.

From the top down: `restarts` runs attempts on a few `chain`s, each with a random `schedule` and many after
one of the `perturbations`, until `stagnation`. A chain calls the kernels in `steps`, which make `moves` and
weigh their `costs`. All that changes is in `state`.
"""
