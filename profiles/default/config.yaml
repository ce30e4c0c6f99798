cores: all
scheduler: greedy
# wordtide locks each study's own folder, with a lock that cannot outlive a killed run.
nolock: true
rerun-incomplete: true
# Jobs only hand their tasks to worker processes.
force-use-threads: true
# wordtide notices every change that matters, and marks it with a newer input.
rerun-triggers: mtime
