"""Scoring many documents: tasks, workers that may fail, and a journal to resume from."""
