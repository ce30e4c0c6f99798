rule fit_grammar:
    """Fit and draw one grammar under each theory, from the user's table or from a set's hits."""
    input:
        study.needs("grammars/{name}"),
    output:
        study.makes("grammars/{name}", "grammars/{name}/weights.csv"),
    log:
        study.log("grammars/{name}"),
    threads: study.threads("variants", "grammars")
    resources:
        mem_mb=1000,
    run:
        study.perform(output, log, threads)
