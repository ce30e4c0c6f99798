"""Reading what users saved, and writing results."""
