"""Recipes: what to train, as checked YAML."""
