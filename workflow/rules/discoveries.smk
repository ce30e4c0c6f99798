rule compare_contexts:
    """Sample every frequent word's contexts, pair the rivals, and measure changes of use."""
    input:
        study.needs("contexts", "counts/vocabulary.parquet"),
    output:
        study.makes("contexts", "counts/replacements.json", "counts/usage.json"),
    log:
        study.log("contexts"),
    priority: 1
    threads: study.threads("contexts", "phrases")
    resources:
        mem_mb=2000,
    run:
        study.perform(output, log, threads)


rule describe_replacements:
    """Word and draw the pairs in which one form gave way to another."""
    input:
        study.needs("replacements", "counts/replacements.json"),
    output:
        study.makes("replacements", "discoveries/replacements.csv"),
    log:
        study.log("replacements"),
    resources:
        mem_mb=500,
    run:
        study.perform(output, log, threads)


rule describe_usage:
    """List the words whose company changed most."""
    input:
        study.needs("usage", "counts/usage.json"),
    output:
        study.makes("usage", "discoveries/usage.csv"),
    log:
        study.log("usage"),
    resources:
        mem_mb=500,
    run:
        study.perform(output, log, threads)
