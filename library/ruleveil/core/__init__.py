"""The ideas that every other part shares: transactions, rules, counts and what "hidden" means."""
