"""Decides whether a file may be released, with no code of the miner or the hiders."""
