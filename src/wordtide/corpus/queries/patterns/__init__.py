"""Reading tree patterns: `grammar` turns their text into tests, and `labels` settles macros and labels."""
