include: "workflow/Snakefile"


rule default:
    default_target: True
    """An included file's default target does not carry over, so it is named again here."""
    input:
        rules.all.input,
