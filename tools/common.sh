# Shared by the scripts in tools/ and .ci/, which source it.
# shellcheck shell=bash disable=SC2034

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
cache=$HOME/.cache/netty_cpp
PATH=$cache/bin:$PATH

# Bazelisk is not always installed as `bazel` too.
if [[ -z ${BAZEL:-} ]] && ! command -v bazel >/dev/null && command -v bazelisk >/dev/null; then export BAZEL=bazelisk; fi

all_linters=(clang-format buildifier shellcheck flake8 mypy includes layers headers clang-tidy)
cpp_files='\.(cc|h)$'
bazel_files='(^|/)(BUILD|WORKSPACE|WORKSPACE\.bzlmod|[^/]*\.BUILD|[^/]*\.bazel|[^/]*\.bzl)$'

# list_files PATTERN [PATH...]: the files under the paths, or in the whole tree, whose names match the pattern.
list_files() {
  local pattern=$1
  shift
  find "${@:-$root}" -name .git -prune -o -type f -print | { grep -E "$pattern" || true; } | sort
}

# Runs Bazel in this repository. $BAZEL replaces the command, and may carry startup options.
run_bazel() {
  local command
  read -ra command <<<"${BAZEL:-bazel}"
  (cd "$root" && "${command[@]}" "$@")
}
