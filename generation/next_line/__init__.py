"""The next-line writer: the model of Kim and Stott, its baselines, and its suggestions."""
