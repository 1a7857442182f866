workspace(name = "netty_cpp")

# Bazel reads this file only when netty_cpp is the main workspace. A consumer brings its own Abseil, fmt and rules.

load("//tools/bazel:quic.bzl", "quic_libraries")
load("//tools/bazel:system.bzl", "rule_stubs", "system_deps")

rule_stubs()

system_deps(static_abseil = True)

quic_libraries(name = "quic")

# Debian's android-libboringssl-dev, for --config=boringssl.
new_local_repository(
    name = "boringssl",
    build_file = "//tools/bazel:boringssl.BUILD",
    path = "/usr/include/android",
)
