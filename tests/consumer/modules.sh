# Bazel 7 without a registry, for `run` beside this file. Each module is a stand-in: Abseil and fmt are conda-forge's,
# and the other libraries the system's.
# shellcheck shell=bash disable=SC2154

conda=$cache/conda
optional_modules=(boost.crc brotli c-ares liburing lz4 nghttp2 openssl snappy xxhash zstd)

# add_module NAME SOURCE_FOLDER MODULE_LINE
add_module() {
  local folder=$work/modules/$1 scope=common
  mkdir -p "$folder"
  [[ -z $2 ]] || cp -r "$2/." "$folder"
  printf 'module(name = "%s")\n%s\n' "$1" "$3" >"$folder/MODULE.bazel"
  touch "$folder/WORKSPACE"
  # Bazel refuses to override a module that the build does not have.
  [[ " ${optional_modules[*]} " != *" $1 "* ]] || scope=common:optional
  echo "$scope --override_module=$1=$folder" >>"$work/modules/bazelrc"
}

# Bazel 4 writes the libraries' BUILD files, as it does for a WORKSPACE.
make_modules() (
  local name libraries=(abseil-cpp fmt protobuf zlib "${optional_modules[@]}")
  "$root/tools/install" conda test
  mkdir -p "$work/modules/registry" "$work/modules/pkgconfig"
  echo "common --enable_bzlmod --lockfile_mode=off --registry=file://$work/modules/registry" >"$work/modules/bazelrc"
  # Object files from the disk cache are wanted too.
  echo "build --remote_download_all" >>"$work/modules/bazelrc"
  cp "$conda"/libraries/lib/pkgconfig/{absl_*,fmt.pc} "$work/modules/pkgconfig"
  cd "$work/upstream" || exit
  PKG_CONFIG_PATH=$work/modules/pkgconfig "$debian_bazel" --batch --output_base="$work/modules/output" query \
    --noshow_progress "set($(printf '@%s//:headers ' "${libraries[@]}"))" >/dev/null
  for name in "${libraries[@]}"; do
    add_module "$name" "$work/modules/output/external/$name" 'bazel_dep(name = "rules_cc")'
  done
  for name in rules_cc rules_java rules_python; do add_module $name "$stubs/$name" ""; done
  for name in apple_support buildozer rules_license rules_proto; do add_module $name "" ""; done
  add_module platforms "$(find "$conda/bazel/share/bazel/install" -maxdepth 2 -name platforms)" \
    'use_repo(use_extension("//host:extension.bzl", "host_platform"), "host_platform")'
)

bazel7() {
  [[ -d $work/modules ]] || make_modules
  JAVA_HOME=$conda/bazel/lib/jvm "$conda/bazel/bin/bazel-real" --batch --output_user_root="$conda/bazel/share/bazel" \
    --output_base="$work/${PWD##*/}.output" --bazelrc="$work/modules/bazelrc" "$1" "${common_flags[@]}" "${@:2}"
}
