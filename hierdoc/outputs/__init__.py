"""Outputs: annotated PDF, tables, JSON and the terminal."""
