"""Finds, converts and runs the neural models. Plain Python: importing it loads no model and no PyTorch."""
