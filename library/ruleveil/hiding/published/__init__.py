"""Hiders from the literature. `catalogue/published.toml` describes them."""
