"""From a saved model to scores, contributions and chosen highlights. No PyTorch."""
