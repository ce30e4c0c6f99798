#!/usr/bin/env bash
# Installs the last commit from a wheel and from git, and runs a study and the workbench in an unrelated folder.
# As root, the study runs as `nobody`, who cannot write to the installation.  PYTHON=python3.12 picks the Python.
set -euo pipefail
repository=$(cd "$(dirname "$0")/../.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
chmod 755 "$work"
as_user=$([ "$(id -u)" != 0 ] || echo "runuser -u nobody --")

"${PYTHON:-python3}" -m venv "$work/venv"
pip="$work/venv/bin/pip --quiet"
git clone --quiet "$repository" "$work/clone"
$pip wheel --no-deps --wheel-dir "$work" "$work/clone"
rm -rf "$work/clone"

session='
wordtide init "my texts"
wordtide run study.yaml
grep -q ^\"will\" results/trends/trends.csv
coproc exec wordtide serve study.yaml --no-browser
trap "kill $COPROC_PID" EXIT
read -r address <&"${COPROC[0]}"
curl --fail --silent --retry 5 --retry-connrefused --noproxy "*" "$address" | grep "<script"
'

for source in "$work"/wordtide-*.whl "git+file://$repository"; do
  $pip uninstall --yes wordtide 2>/dev/null
  $pip install "$source"
  study=$(mktemp -d -p "$work")
  mkdir "$study/my texts"
  for year in $(seq 1900 1930); do
    seq -f "We shall sail %g ships." "$year" 1940 >"$study/my texts/log_$year.txt"
    seq -f "We will sail %g ships." 1899 "$year" >>"$study/my texts/log_$year.txt"
  done
  chmod -R a+rwX "$study"
  (cd "$study" && $as_user env HOME="$study" PATH="$work/venv/bin:$PATH" bash -ec "$session")
  echo "Works: $source"
done
