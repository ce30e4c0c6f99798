cores: all
scheduler: greedy
# wordtide locks each study's own folder, with a lock that cannot outlive a killed run.
nolock: true
rerun-incomplete: true
# Every change that matters is in the names of the stamps.
rerun-triggers: mtime
