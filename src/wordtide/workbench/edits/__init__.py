"""Changes to the user's own files, which leave the rest of each as it was."""
