"""A job on a file that is too large to hold: count each part, plan from the sums, edit each, and judge."""
