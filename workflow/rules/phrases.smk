rule count_phrases:
    """Choose the phrases, without regard to dates, and count them in each document."""
    input:
        study.needs("phrase_counts", "counts/vocabulary.parquet"),
    output:
        study.makes("phrase_counts"),
    log:
        study.log("phrase_counts"),
    priority: 1
    resources:
        mem_mb=3000,
    run:
        study.perform(output, log, threads)


rule test_phrases:
    """Test the phrases for change, and rank and draw them."""
    input:
        study.needs("phrases"),
    output:
        study.makes("phrases", "discoveries/phrases.csv"),
    log:
        study.log("phrases"),
    threads: study.threads("contexts", "phrases")
    resources:
        mem_mb=3000,
    run:
        study.perform(output, log, threads)


rule find_collocates:
    """Weigh the words near each term, and test which it gained and lost."""
    input:
        study.needs("collocates", "counts/terms.json"),
    output:
        study.makes("collocates"),
    log:
        study.log("collocates"),
    resources:
        mem_mb=3000,
    run:
        study.perform(output, log, threads)
