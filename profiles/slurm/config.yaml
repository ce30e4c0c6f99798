# wordtide run study.yaml --profile slurm
# Add your site's settings on the command line, or in a copy of this folder:
#   --default-resources slurm_account=NAME slurm_partition=NAME
executor: slurm
jobs: 50
cores: 8
latency-wait: 60
default-resources:
  runtime: 120
scheduler: greedy
nolock: true
rerun-incomplete: true
rerun-triggers: mtime
