rule tokenise:
    """Read one share of the corpus, and cache its texts as streams of tokens."""
    input:
        study.needs("read/{name}"),
    output:
        study.makes("read/{name}"),
    log:
        study.log("read/{name}"),
    priority: 1  # the other tasks' libraries are loaded meanwhile
    threads: min(study.threads(), 12)
    resources:
        mem_mb=lambda wildcards, threads: 1750 + (750 if study.plan.config.tokens.tagger else 250) * threads,
    run:
        study.perform(output, log, threads)


rule date_documents:
    """Date and select the documents, and join their streams."""
    input:
        study.needs("catalogue"),
    output:
        study.makes("catalogue", "corpus/left_out.csv"),
    log:
        study.log("catalogue"),
    priority: 1  # or it would wait for the checksums, with a core idle
    threads: min(study.threads(), 2)
    resources:
        mem_mb=2000,
    run:
        study.perform(output, log, threads)


rule normalise_and_count:
    """Fold, filter and reduce the vocabulary, and count it by document and period."""
    input:
        study.needs("counts"),
    output:
        study.makes(
            "counts",
            "corpus/documents.csv",
            "corpus/skipped.csv",
            "counts/vocabulary.parquet",
            "counts/periods.csv",
            "counts/frequencies.parquet",
        ),
    log:
        study.log("counts"),
    threads: study.threads()
    resources:
        mem_mb=3000,
    run:
        study.perform(output, log, threads)


rule find_repeats:
    """Find the copies of documents, and the long passages that documents share."""
    input:
        study.needs("repeats"),
    output:
        study.makes("repeats", "corpus/repeated_text.csv"),
    log:
        study.log("repeats"),
    resources:
        mem_mb=3500,
    run:
        study.perform(output, log, threads)


rule count_repeats:
    """Count the tokens in repeated text, which the tests take only once."""
    input:
        study.needs("repeat_counts", "counts/vocabulary.parquet"),
    output:
        study.makes("repeat_counts"),
    log:
        study.log("repeat_counts"),
    priority: 2
    threads: study.threads()  # it is brief, and so leaves every core free for the scan
    resources:
        mem_mb=2000,
    run:
        study.perform(output, log, threads)


rule sort_words_by_kind:
    """Tell content words, function words, names and numbers apart."""
    input:
        study.needs("kinds", "counts/vocabulary.parquet"),
    output:
        study.makes("kinds"),
    log:
        study.log("kinds"),
    priority: 1  # long jobs wait for it
    resources:
        mem_mb=1500,
    run:
        study.perform(output, log, threads)
