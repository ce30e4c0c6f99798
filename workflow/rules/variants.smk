rule variants:
    """Target: shares and curves for every variant set."""
    input:
        study.stamps("variants"),


rule grammars:
    """Target: every grammar."""
    input:
        study.stamps("grammars"),


rule find_hits:
    """Find one set's forms in the corpus, and apply the user's coding."""
    input:
        study.needs("hits"),
    output:
        stamp=study.stamp("hits"),
    log:
        study.log("hits"),
    resources:
        mem_mb=2000,
    shell:
        STEP


rule fit_curves:
    """Fit and draw one set's shares and curves."""
    input:
        study.needs("variants"),
    output:
        stamp=study.stamp("variants"),
    log:
        study.log("variants"),
    threads: study.threads("variants", "grammars")
    resources:
        mem_mb=1000,
    shell:
        STEP


rule fit_grammar:
    """Fit and draw one grammar under each theory."""
    input:
        study.needs("grammars"),
    output:
        stamp=study.stamp("grammars"),
    log:
        study.log("grammars"),
    threads: study.threads("variants", "grammars")
    resources:
        mem_mb=1000,
    shell:
        STEP
