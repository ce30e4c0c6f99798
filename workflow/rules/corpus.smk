rule counts:
    """Target: counts by document and by period."""
    input:
        study.stamps("read", "counts"),


rule read_texts:
    """Tokenise one share of the corpus into cached shards."""
    input:
        study.needs("read"),
    output:
        stamp=study.stamp("read"),
    log:
        study.log("read"),
    threads: min(study.threads(), 12)
    resources:
        mem_mb=lambda wildcards, threads: 1750 + 250 * threads,
    shell:
        STEP


rule date_documents:
    """Date and select the documents, and join their shards."""
    input:
        study.needs("catalogue"),
    output:
        stamp=study.stamp("catalogue"),
    log:
        study.log("catalogue"),
    resources:
        mem_mb=2000,
    shell:
        STEP


rule count_tokens:
    """Filter and reduce the vocabulary, and count it."""
    input:
        study.needs("counts"),
    output:
        results=study.results("counts"),
        stamp=study.stamp("counts"),
    log:
        study.log("counts"),
    threads: study.threads("counts")
    resources:
        mem_mb=3000,
    shell:
        STEP
