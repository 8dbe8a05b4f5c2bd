"""What the PyTorch models share: batching, devices, weight files and the training loop."""
