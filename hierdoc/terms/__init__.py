"""Terms: their co-occurrence graph, and the evidence for a term's class. No PyTorch."""
