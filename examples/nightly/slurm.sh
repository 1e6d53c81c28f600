#!/usr/bin/env bash
# A night of tri-reduce on Slurm: a job array triages and fuzzes in shards, and then one job merges
# them into a lasting store, rechecks it and writes the page.
#
#   STORE=bugs FAILURES=crashes GENERATE=yes ./slurm.sh [SBATCH OPTIONS OF THE MERGE JOB]
#
# The merge job ends with 1 if a bucket is new or regressed, and with 2 or more if work was left
# undone. Give --mail-type=FAIL to hear of it, or --wait to get that code from this script.
# SBATCH_PARTITION, SBATCH_ACCOUNT and the like apply to both jobs. All nodes must see the folders
# and the program at the same paths. The jobs use the Triton of the environment that is active here.
set -euo pipefail

# Edit these, or set them in the environment. One of FAILURES, GENERATE and SEEDS has to be set.
export STORE=${STORE:-bugs}                # The lasting store. The first night creates it.
export FAILURES=${FAILURES:-}              # A folder of logs and reproducers to triage.
export GENERATE=${GENERATE:-}              # If it is set, generated kernels are fuzzed.
export SEEDS=${SEEDS:-}                    # A folder of IR that compiles, to fuzz.
export RUNS=${RUNS:-nightly}               # Gets each night's logs, and the latest bugs.html.
export SHARDS=${SHARDS:-8}
export FUZZ_SECONDS=${FUZZ_SECONDS:-1800}  # For each shard.
export FUZZ_SEED=${FUZZ_SEED:-$(date +%s)} # Shards share it, and take different rounds of it.
export LABEL=${LABEL:-}                    # Tells builds of one version apart, as a commit does.
export TRI_REDUCE=${TRI_REDUCE:-tri-reduce}
resources=(--cpus-per-task="${CPUS:-8}" --mem="${MEMORY:-32G}" --time="${MINUTES:-120}")

fail() {
  echo "slurm.sh: $*" >&2
  exit 2
}

submit() {
  local script name night array
  [[ -n $FAILURES$GENERATE$SEEDS ]] ||
    fail "there is nothing to do. Set FAILURES, GENERATE or SEEDS."
  [[ $SHARDS =~ ^[1-9][0-9]*$ ]] || fail "SHARDS is $SHARDS. Give a number above 0."
  TRI_REDUCE=$(command -v "$TRI_REDUCE") || fail "there is no tri-reduce. Set TRI_REDUCE."
  for name in FAILURES SEEDS; do
    [[ -z ${!name} || -e ${!name} ]] || fail "there is no ${!name}. Check $name."
  done
  mkdir -p -- "$STORE" "$RUNS"
  # The jobs run in the night's folder.
  for name in STORE FAILURES SEEDS RUNS TRI_REDUCE; do
    [[ -z ${!name} || ${!name} == /* ]] || printf -v "$name" %s "$PWD/${!name}"
  done
  script=$(realpath -- "$0")
  night=$RUNS/$(date +%Y%m%d-%H%M%S)-$$
  mkdir "$night"
  echo "Logs and results go to $night"

  local common=(--parsable --export=ALL --chdir="$night" "${resources[@]}")
  array=$(sbatch "${common[@]}" --job-name=tri-reduce-shard --output=shard-%a.log \
    --array="1-$SHARDS" "$script" shard)
  # With afterok, one failed task would lose the work of all the others.
  sbatch "${common[@]}" --job-name=tri-reduce-merge --output=merge.log \
    --dependency="afterany:${array%%;*}" "$@" "$script" merge
}

shard() {
  local folder=shard-$SLURM_ARRAY_TASK_ID code=0
  local options=(--store "$folder" --shard "$SLURM_ARRAY_TASK_ID/$SHARDS" --label "$LABEL"
    --jobs "$SLURM_CPUS_PER_TASK")
  # A copy of the lasting store spares the shard the inputs and the reductions of earlier nights.
  # Writing to the store itself is safe too, but each task would then take the news as reported.
  [[ ! -f $STORE/store.json ]] || "$TRI_REDUCE" merge --store "$folder" "$STORE" >/dev/null ||
    code=$?
  [[ -z $FAILURES ]] || "$TRI_REDUCE" triage "$FAILURES" "${options[@]}" || code=$?
  [[ -z $GENERATE$SEEDS ]] ||
    "$TRI_REDUCE" fuzz ${GENERATE:+--generate} ${SEEDS:+"$SEEDS"} "${options[@]}" \
      --seed "$FUZZ_SEED" --max-time "$FUZZ_SECONDS" || code=$?
  ((code != 0)) || touch "$folder.done"
  return "$code"
}

merge() {
  local sources=() undone=() folder index code=0
  for ((index = 1; index <= SHARDS; ++index)); do
    folder=shard-$index
    # A store is whole at any moment, so what a killed task has found is kept.
    [[ ! -f $folder/store.json ]] || sources+=("$folder")
    [[ -f $folder.done ]] || undone+=("$folder.log")
  done
  [[ ! -f $STORE/store.json ]] || sources+=("$STORE")
  ((${#sources[@]})) || fail "no task made a store. See ${undone[*]} in $PWD."

  # Each command that changes a store takes its news as reported. So the recheck runs on a copy,
  # and the one merge into the lasting store reports both what is new and what has regressed.
  "$TRI_REDUCE" merge --store tonight "${sources[@]}" >/dev/null || undone+=(merge.log)
  "$TRI_REDUCE" recheck --store tonight --label "$LABEL" --jobs "$SLURM_CPUS_PER_TASK" \
    >/dev/null || undone+=(merge.log)
  "$TRI_REDUCE" merge --store "$STORE" tonight --fail-on-new \
    --html bugs.html --junit junit.xml --summary summary.md || code=$?
  ((code <= 1)) || return "$code"

  cp bugs.html "$RUNS/bugs.html"
  ((${#undone[@]} == 0)) || fail "the store is merged, but work failed. See ${undone[*]} in $PWD."
  rm -rf tonight shard-*/ shard-*.done
  return "$code"
}

case ${1:-} in
shard) shard ;;
merge) merge ;;
*) submit "$@" ;;
esac
