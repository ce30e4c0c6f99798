rule trends:
    """Target: the trend of every word and term."""
    input:
        study.stamps("trends", "overview"),


rule scan_vocabulary:
    """Fit and test every word above min_count."""
    input:
        study.needs("scan"),
    output:
        stamp=study.stamp("scan"),
    log:
        study.log("scan"),
    threads: study.threads("scan")
    resources:
        mem_mb=3000,
    shell:
        STEP


rule describe_corpus:
    """Chart the corpus, find its periods, and point out what may mislead."""
    input:
        study.needs("overview"),
    output:
        stamp=study.stamp("overview"),
    log:
        study.log("overview"),
    resources:
        mem_mb=2000,
    shell:
        STEP


rule count_terms:
    """Count the terms and concepts in each document."""
    input:
        study.needs("terms"),
    output:
        stamp=study.stamp("terms"),
    log:
        study.log("terms"),
    resources:
        mem_mb=1000,
    shell:
        STEP


rule rank_trends:
    """Test the terms, control false discoveries, and draw the trends."""
    input:
        study.needs("trends"),
    output:
        results=study.results("trends"),
        stamp=study.stamp("trends"),
    log:
        study.log("trends"),
    threads: study.threads("trends")
    resources:
        mem_mb=2000,
    shell:
        STEP
