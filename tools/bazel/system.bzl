"""Upstream's labels, backed by the system's packages, so that a build downloads nothing.

Bazel evaluates a repository only when a target needs it, so a library that is not installed matters only to its users.
"""

_ABSEIL_TARGETS = [
    "base:config",
    "base:core_headers",
    "container:flat_hash_map",
    "container:flat_hash_set",
    "container:inlined_vector",
    "flags:config",
    "flags:flag",
    "flags:parse",
    "flags:usage",
    "functional:any_invocable",
    "functional:function_ref",
    "hash:hash",
    "status:status",
    "status:statusor",
    "strings:strings",
]

# The Abseil targets whose pkg-config module is not absl_NAME.
_ABSEIL_MODULES = {
    "flags:config": "absl_flags_config",
    "flags:flag": "absl_flags",
    "flags:parse": "absl_flags_parse",
    "flags:usage": "absl_flags_usage",
}

# Repository name: (Debian package, {"PACKAGE:TARGET": pkg-config module, or "" for headers alone}).
_REPOSITORIES = {
    "abseil-cpp": (
        "libabsl-dev",
        {"absl/" + target: _ABSEIL_MODULES.get(target, "absl_" + target.split(":")[1]) for target in _ABSEIL_TARGETS},
    ),
    "asio": ("libasio-dev", {":asio": ""}),
    "fmt": ("libfmt-dev", {":fmt": "fmt"}),
    "google_benchmark": ("libbenchmark-dev", {":benchmark": "benchmark"}),
    "googletest": ("libgmock-dev", {":gtest": "gmock", ":gtest_main": "gmock_main"}),
    "liburing": ("liburing-dev", {":liburing": "liburing"}),
    "nghttp2": ("libnghttp2-dev", {":nghttp2": "libnghttp2"}),
    "openssl": ("libssl-dev", {":crypto": "libcrypto", ":ssl": "libssl"}),
    "protobuf": ("libprotobuf-dev", {":protobuf": "protobuf", ":protobuf_lite": "protobuf-lite"}),
    "zlib": ("zlib1g-dev", {":zlib": "zlib"}),
}

# Repository name: (Debian package, the program that its root package exports).
_PROGRAMS = {"protobuf": ("protobuf-compiler", "protoc")}

_LIBRARY = """
cc_library(
    name = {name},
    linkopts = {linkopts},
    visibility = ["//visibility:public"],
)
"""

def _link_flags(ctx, module):
    result = ctx.execute(["pkg-config", "--libs", module])
    if result.return_code != 0:
        fail("pkg-config cannot find {}. Run tools/install, or install {}.\n{}".format(
            module,
            ctx.attr.debian_package,
            result.stderr,
        ))
    flags = [flag for flag in result.stdout.strip().split(" ") if flag]
    if ctx.attr.static_abseil:
        return ["-l:lib{}.a".format(flag[2:]) if flag.startswith("-labsl_") else flag for flag in flags]
    return flags

def _system_repository_impl(ctx):
    packages = {}
    for label, module in ctx.attr.targets.items():
        package, name = label.split(":")
        library = _LIBRARY.format(name = repr(name), linkopts = repr(_link_flags(ctx, module) if module else []))
        packages[package] = packages.get(package, 'load("@rules_cc//cc:defs.bzl", "cc_library")\n') + library
    if ctx.name in _PROGRAMS:
        debian_package, program = _PROGRAMS[ctx.name]
        ctx.symlink(ctx.which(program) or fail("Cannot find {}. Install {}.".format(program, debian_package)), program)
        packages[""] += "exports_files([{}])\n".format(repr(program))
    for package, text in packages.items():
        ctx.file((package or ".") + "/BUILD.bazel", text)

_system_repository = repository_rule(
    implementation = _system_repository_impl,
    attrs = {
        "debian_package": attr.string(mandatory = True),
        "static_abseil": attr.bool(),
        "targets": attr.string_dict(mandatory = True),
    },
    environ = ["PKG_CONFIG_PATH"],
    configure = True,
)

def system_deps(name = "system_deps", static_abseil = False):
    """Defines each of the repositories above that the workspace has not defined already.

    Args:
      name: Unused.
      static_abseil: Links Abseil's archives. Loading its 45 shared libraries takes most of a server's start-up.
    """
    for repository, (debian_package, targets) in _REPOSITORIES.items():
        if not native.existing_rule(repository):
            _system_repository(name = repository, debian_package = debian_package, static_abseil = static_abseil, targets = targets)

def rule_stubs(name = "rule_stubs", path = "tools/bazel/stubs"):
    """Defines stand-ins for the rule sets that Bazel itself would download.

    Args:
      name: Unused.
      path: Where the stand-ins are, absolute or from the root of the main workspace.
    """
    for repository in ["bazel_skylib", "remote_coverage_tools", "rules_cc", "rules_java", "rules_python"]:
        native.local_repository(name = repository, path = path + "/" + repository)
