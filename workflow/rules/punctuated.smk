rule run_punctuated:
    """Any task whose name has a comma, a quote or the like, which Snakemake cannot pass to a cluster."""
    input:
        study.needs("punctuated/{name}"),
    output:
        study.makes("punctuated/{name}"),
    log:
        study.log("punctuated/{name}"),
    resources:
        mem_mb=2000,
    run:
        study.perform(output, log, threads)
