"""One module for each rule of the workflow: read files, call the logic, write files."""
