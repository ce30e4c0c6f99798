#!/usr/bin/env bash
# Runs a corpus through a real Slurm on this one machine, and checks that the tables equal a local run's.
# As root on Debian, with wordtide and its `slurm` extra on PATH:  tests/by_hand/slurm.sh CORPUS
set -euo pipefail
corpus=$(realpath "$1")
conf=/etc/slurm/slurm.conf   # Snakemake's plugin drops SLURM_CONF, so it must be this file
if [ -e "$conf" ]; then
  echo "$conf exists, and will not be overwritten. On a real cluster, use: wordtide run study.yaml --profile slurm" >&2
  exit 1
fi
if ! command -v slurmctld >/dev/null; then
  apt-get update -qq
  DEBIAN_FRONTEND=noninteractive apt-get install -qq -y slurmctld slurmd slurm-client munge >/dev/null
fi

work=$(mktemp -d)
chmod 755 "$work"
stop() {
  cat "$work"/*.pid 2>/dev/null | xargs -r kill
  sleep 2
  rm -rf "$conf" "$work"
}
trap stop EXIT
cd "$work"
mkdir state spool

cat >"$conf" <<CONF
ClusterName=wordtide
SlurmctldHost=localhost(127.0.0.1)
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser=root
AuthInfo=socket=$work/munge.socket
StateSaveLocation=$work/state
SlurmdSpoolDir=$work/spool
SlurmctldPidFile=$work/slurmctld.pid
SlurmdPidFile=$work/slurmd.pid
SlurmctldLogFile=$work/slurmctld.log
SlurmdLogFile=$work/slurmd.log
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
SelectType=select/cons_tres
SlurmdParameters=config_overrides
NodeName=localhost NodeAddr=127.0.0.1 CPUs=2 RealMemory=16000
PartitionName=main Nodes=localhost Default=YES State=UP
CONF
mungekey --create --keyfile munge.key
munged --force --key-file "$work/munge.key" --socket "$work/munge.socket" --pid-file "$work/munged.pid" \
  --log-file "$work/munged.log" --seed-file "$work/munged.seed"
slurmctld
slurmd -N localhost

cat >study.yaml <<YAML
corpus: {path: '$corpus'}
trends: {terms: [human rights]}
variants: {shall or will: {forms: [shall, will]}, "it isn't, or ain't": {forms: [is, are]}}
YAML
wordtide run study.yaml --config output=local
wordtide run study.yaml --profile=slurm --cores 2 --slurm-no-account --slurm-status-command squeue \
  --slurm-init-seconds-before-status-checks 5 --default-resources slurm_partition=main ||
  { find .snakemake/slurm_logs -name '*.log' -exec tail -n 40 {} +; exit 1; }

tables() { (cd "$1" && find . -path ./.wordtide -prune -o \( -name '*.csv' -o -name '*.parquet' \) -print0 | sort -z | xargs -0 sha256sum); }
diff <(tables local) <(tables results)
echo "$(grep -c _slurm_rpc_submit_batch_job slurmctld.log) Slurm jobs gave the same $(tables results | wc -l) tables as a local run."
