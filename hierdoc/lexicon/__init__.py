"""Lexicons: a table of scores that is a whole model. No PyTorch."""
