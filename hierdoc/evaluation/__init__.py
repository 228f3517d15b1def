"""Labelled data, and how well a model does on it."""
