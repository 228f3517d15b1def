"""The trainable parts. PyTorch is imported only here and in `training`."""
