rule fit_model:
    """Fit, test and draw one regression, from the user's table or from a set's hits."""
    input:
        study.needs("models/{name}"),
    output:
        study.makes("models/{name}", "models/{name}/coefficients.csv"),
    log:
        study.log("models/{name}"),
    threads: study.threads("variants", "grammars", "models")
    resources:
        mem_mb=2000,
    run:
        study.perform(output, log, threads)
