rule test_event:
    """Test words, terms and variant shares for a step at one date, net of their trends."""
    input:
        study.needs("events/{name}"),
    output:
        study.makes("events/{name}", "events/{name}/words.csv"),
    log:
        study.log("events/{name}"),
    resources:
        mem_mb=2000,
    run:
        study.perform(output, log, threads)


rule compare_groups:
    """Test which words and terms mark each group at the same dates, and whether the gaps change."""
    input:
        study.needs("comparisons/{name}", "counts/vocabulary.parquet"),
    output:
        study.makes("comparisons/{name}", "comparisons/{name}/words.csv"),
    log:
        study.log("comparisons/{name}"),
    resources:
        mem_mb=2000,
    run:
        study.perform(output, log, threads)


rule test_phrases_at_event:
    """Test the phrases for a step at one date."""
    input:
        study.needs("event_phrases/{name}"),
    output:
        study.makes("event_phrases/{name}", "events/{name}/phrases.csv"),
    log:
        study.log("event_phrases/{name}"),
    resources:
        mem_mb=2000,
    run:
        study.perform(output, log, threads)


rule compare_phrases:
    """Test which phrases mark each group."""
    input:
        study.needs("comparison_phrases/{name}"),
    output:
        study.makes("comparison_phrases/{name}", "comparisons/{name}/phrases.csv"),
    log:
        study.log("comparison_phrases/{name}"),
    resources:
        mem_mb=2000,
    run:
        study.perform(output, log, threads)
