# shellcheck shell=bash disable=SC2034
# What the scripts share. It is sourced, not run.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
home=${TRI_REDUCE_HOME:-${XDG_CACHE_HOME:-$HOME/.cache}/tri-reduce}
export TRI_REDUCE_HOME=$home

# Most of corpus/cases was written by the first. The second is the newest release on PyPI.
pinned_triton=3.6.0
newest_triton=3.9.0
