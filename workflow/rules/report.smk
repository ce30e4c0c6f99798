rule report:
    """Target: the report, and all that it needs."""
    input:
        study.stamps("provenance"),


rule write_report:
    """Gather every analysis into one HTML file."""
    input:
        study.needs("report"),
    output:
        results=study.results("report"),
        stamp=study.stamp("report"),
    log:
        study.log("report"),
    resources:
        mem_mb=2000,
    shell:
        STEP


rule checksum_inputs:
    """Take the checksum of every input file."""
    input:
        study.needs("checksums"),
    output:
        stamp=study.stamp("checksums"),
    log:
        study.log("checksums"),
    resources:
        mem_mb=1000,
    shell:
        STEP


rule record_provenance:
    """Record the config, versions and checksums."""
    input:
        study.needs("provenance"),
    output:
        results=study.results("provenance"),
        stamp=study.stamp("provenance"),
    log:
        study.log("provenance"),
    resources:
        mem_mb=1000,
    shell:
        STEP
