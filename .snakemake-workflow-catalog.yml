usage:
  mandatory-flags:
    desc: Name your study's config. Without one, the example runs. wordtide must be installed beside Snakemake.
    flags: --configfile study.yaml
  software-stack-deployment:
    conda: false
    apptainer: false
    apptainer+conda: false
  report: false
