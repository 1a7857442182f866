workspace(name = "netty_cpp")

# Bazel reads this file only when netty_cpp is the main workspace. A consumer brings its own Abseil, fmt and rules.

load("//tools/bazel:system.bzl", "rule_stubs", "system_deps")

rule_stubs()

system_deps(static_abseil = True)
