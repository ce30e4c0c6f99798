"""The sample of contexts that replacements and usage both compare. `Forms` holds it, with the forms' counts."""
