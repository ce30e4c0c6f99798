has_terms = bool(study.plan.config.trends.terms or study.plan.config.trends.concepts)


rule estimate_and_test:
    """Estimate the rates of every word above min_count, and test them for change."""
    input:
        study.needs("scan", "counts/vocabulary.parquet", "counts/periods.csv"),
    output:
        study.makes("scan"),
    log:
        study.log("scan"),
    priority: 2  # it starts the longest chain of jobs
    threads: study.threads()
    resources:
        mem_mb=3000,
    run:
        study.perform(output, log, threads)


rule count_terms:
    """Count the user's terms and concepts in each document."""
    input:
        study.needs("terms", "counts/vocabulary.parquet"),
    output:
        study.makes("terms", "counts/terms.json"),
    log:
        study.log("terms"),
    resources:
        mem_mb=1000,
    run:
        study.perform(output, log, threads)


rule rank_trends:
    """Test the terms, control false discoveries, and rank and draw the trends."""
    input:
        study.needs("trends", "counts/terms.json"),
    output:
        study.makes("trends", "trends/trends.csv"),
    log:
        study.log("trends"),
    # Terms bring figures enough for every core. Without any, this is soon done beside the contexts.
    threads: study.threads() if has_terms else study.threads("trends", "contexts")
    resources:
        mem_mb=2000,
    run:
        study.perform(output, log, threads)


rule describe_corpus:
    """Chart the corpus, find its eras, and point out what may mislead."""
    input:
        study.needs("overview", "corpus/documents.csv", "counts/periods.csv"),
    output:
        study.makes("overview"),
    log:
        study.log("overview"),
    resources:
        mem_mb=2000,
    run:
        study.perform(output, log, threads)
