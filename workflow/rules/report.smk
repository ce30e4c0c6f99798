rule write_report:
    """Gather every analysis into one HTML file, and list their findings."""
    input:
        study.needs("report"),
    output:
        study.makes("report", "report.html", "findings.csv"),
    log:
        study.log("report"),
    resources:
        mem_mb=2000,
    run:
        study.perform(output, log, threads)


rule checksum_inputs:
    """Take the checksum of every input file."""
    input:
        study.needs("checksums"),
    output:
        study.makes("checksums"),
    log:
        study.log("checksums"),
    resources:
        mem_mb=1000,
    run:
        study.perform(output, log, threads)


rule record_provenance:
    """Record the config, versions and checksums."""
    input:
        study.needs("provenance", "report.html"),
    output:
        study.makes("provenance", "provenance.json"),
    log:
        study.log("provenance"),
    resources:
        mem_mb=1000,
    run:
        study.perform(output, log, threads)
