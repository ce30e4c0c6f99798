"""What nobody asked about: which forms replaced which, and which words changed their company."""
