rule find_hits:
    """Find one set's forms in the corpus, and apply the user's coding."""
    input:
        study.needs("hits/{name}"),
    output:
        study.makes("hits/{name}", "variants/{name}/hits.csv", "variants/{name}/observations.parquet"),
    log:
        study.log("hits/{name}"),
    priority: 1  # one after another, the searches find the corpus open
    resources:
        mem_mb=2000,
    run:
        study.perform(output, log, threads)


rule fit_curves:
    """Fit and draw the shares of one set, from its hits or from the user's table."""
    input:
        study.needs("variants/{name}", "variants/{name}/observations.parquet"),
    output:
        study.makes("variants/{name}", "variants/{name}/shares.csv"),
    log:
        study.log("variants/{name}"),
    threads: study.threads("variants", "grammars")
    resources:
        mem_mb=1000,
    run:
        study.perform(output, log, threads)
