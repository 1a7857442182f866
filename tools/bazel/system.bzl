"""Upstream's labels, backed by the system's packages, so that a build downloads nothing.

Bazel evaluates a repository only when a target needs it, so a library that is not installed matters only to its users.
"""

_ABSEIL_TARGETS = [
    "base:config",
    "base:core_headers",
    "base:log_severity",
    "cleanup:cleanup",
    "container:btree",
    "container:flat_hash_map",
    "container:flat_hash_set",
    "container:inlined_vector",
    "debugging:symbolize",
    "flags:config",
    "flags:flag",
    "flags:parse",
    "flags:usage",
    "hash:hash",
    "log:absl_log",
    "log:log_entry",
    "log:log_sink",
    "log:log_sink_registry",
    "status:status",
    "status:statusor",
    "strings:cord",
    "strings:str_format",
    "strings:strings",
    "time:time",
]

# The Abseil targets whose pkg-config module is not absl_NAME.
_ABSEIL_MODULES = {
    "flags:config": "absl_flags_config",
    "flags:flag": "absl_flags",
    "flags:parse": "absl_flags_parse",
    "flags:usage": "absl_flags_usage",
}

_ARES_HEADERS = ["ares.h", "ares_build.h", "ares_dns_record.h", "ares_rules.h", "ares_version.h"]

# Repository name: (package to install, what it puts in the include folder, {"PACKAGE:TARGET": pkg-config modules}).
_REPOSITORIES = {
    "abseil-cpp": (
        "libabsl-dev",
        ["absl"],
        {"absl/" + target: _ABSEIL_MODULES.get(target, "absl_" + target.split(":")[1]) for target in _ABSEIL_TARGETS},
    ),
    "asio": ("libasio-dev", [], {":asio": ""}),
    "boost.crc": ("libboost-dev", [], {":boost.crc": ""}),
    "brotli": ("libbrotli-dev", ["brotli"], {":brotlidec": "libbrotlidec", ":brotlienc": "libbrotlienc"}),
    "c-ares": ("libc-ares-dev", _ARES_HEADERS, {":ares": "libcares"}),
    "fmt": ("libfmt-dev", ["fmt"], {":fmt": "fmt"}),
    "google_benchmark": ("libbenchmark-dev", ["benchmark"], {":benchmark": "benchmark"}),
    "googletest": ("libgmock-dev", ["gmock", "gtest"], {":gtest": "gmock", ":gtest_main": "gmock_main"}),
    "libkqueue": ("libkqueue", ["sys"], {":libkqueue": "libkqueue"}),
    "liburing": ("liburing-dev", ["liburing", "liburing.h"], {":liburing": "liburing"}),
    "lz4": ("liblz4-dev", ["lz4.h", "lz4hc.h"], {":lz4_hc": "liblz4"}),
    "nghttp2": ("libnghttp2-dev", ["nghttp2"], {":nghttp2": "libnghttp2"}),
    "openssl": ("libssl-dev", ["openssl"], {":crypto": "libcrypto", ":ssl": "libssl libcrypto"}),
    "protobuf": ("libprotobuf-dev", ["google"], {":protobuf": "protobuf", ":protobuf_lite": "protobuf-lite"}),
    "snappy": ("libsnappy-dev", ["snappy.h", "snappy-stubs-public.h"], {":snappy": "snappy"}),
    "xxhash": ("libxxhash-dev", ["xxhash.h"], {":xxhash": "libxxhash"}),
    "zlib": ("zlib1g-dev", ["zconf.h", "zlib.h"], {":zlib": "zlib"}),
    "zstd": ("libzstd-dev", ["zstd.h", "zstd_errors.h"], {":zstd": "libzstd"}),
}

# Repository name: (Debian package, the program that its root package exports).
_PROGRAMS = {"protobuf": ("protobuf-compiler", "protoc")}

_NO_LIBKQUEUE = "pkg-config cannot find libkqueue. Install it, and name its folder in PKG_CONFIG_PATH."

_LOAD = 'load("@rules_cc//cc:defs.bzl", "cc_library")\n'

_HEADERS = """
cc_library(
    name = "headers",
    hdrs = glob(["include/**"], allow_empty = True),
    includes = {includes},
    visibility = ["//:__subpackages__"],
)
"""

_LIBRARY = """
cc_library(
    name = {name},
    linkopts = {linkopts},
    visibility = ["//visibility:public"],
    deps = ["//:headers"],
)
"""

def _pkg_config(ctx, question, modules):
    if not modules:
        return []
    result = ctx.execute(["pkg-config", question] + modules.split(" "))
    if result.return_code != 0:
        fail("pkg-config cannot find {}. Run tools/install, or install {}.\n{}".format(
            modules,
            _REPOSITORIES[ctx.attr.library][0],
            result.stderr,
        ))
    return [flag for flag in result.stdout.strip().split(" ") if flag]

def _link_flags(ctx, modules):
    flags = _pkg_config(ctx, "--libs", modules)

    # pkg-config names a folder only for a library outside the system's own.
    folders = [flag[2:] for flag in flags if flag.startswith("-L")]
    if ctx.attr.static_abseil and not folders:
        return ["-l:lib{}.a".format(flag[2:]) if flag.startswith("-labsl_") else flag for flag in flags]
    return flags + ["-Wl,-rpath," + folder for folder in folders]

def _system_library_impl(ctx):
    _, headers, targets = _REPOSITORIES[ctx.attr.library]

    # After a build with libkqueue, Bazel 4 looks for its header once more in the next build without it. So fetching
    # succeeds even if pkg-config no longer finds the library, and only using the repository fails.
    if ctx.attr.library == "libkqueue" and ctx.execute(["pkg-config", "libkqueue"]).return_code != 0:
        ctx.file("BUILD.bazel", "fail({})\n".format(repr(_NO_LIBKQUEUE)))
        return

    # Bazel lets a compiler read only the system's headers and a repository's.
    folders = _pkg_config(ctx, "--cflags-only-I", targets.values()[0])
    for header in headers if folders else []:
        path = ctx.path(folders[0][2:] + "/" + header)
        if path.exists:  # The headers of c-ares depend on its version.
            ctx.symlink(path, "include/" + header)

    packages = {"": _LOAD + _HEADERS.format(includes = repr(["include"] if folders else []))}
    for label, modules in targets.items():
        package, name = label.split(":")
        if package == "absl/log" and ctx.execute(["pkg-config", modules]).return_code != 0:
            continue  # Abseil has had logging only since 20230125.
        library = _LIBRARY.format(name = repr(name), linkopts = repr(_link_flags(ctx, modules)))
        packages[package] = packages.get(package, _LOAD) + library
    if ctx.attr.library in _PROGRAMS:
        debian_package, program = _PROGRAMS[ctx.attr.library]
        ctx.symlink(ctx.which(program) or fail("Cannot find {}. Install {}.".format(program, debian_package)), program)
        packages[""] += "exports_files([{}])\n".format(repr(program))
    for package, text in packages.items():
        ctx.file((package or ".") + "/BUILD.bazel", text)

system_library = repository_rule(
    doc = "One of the libraries above, under any name.",
    implementation = _system_library_impl,
    attrs = {
        "library": attr.string(mandatory = True, values = _REPOSITORIES.keys()),
        "static_abseil": attr.bool(),
    },
    environ = ["PKG_CONFIG_PATH"],
    configure = True,
)

def system_deps(name = "system_deps", static_abseil = False):
    """Defines each of the repositories above that the workspace has not defined already.

    Args:
      name: Unused.
      static_abseil: Links the archives of the system's Abseil, whose 45 shared libraries slow a server's start-up.
    """
    for library in _REPOSITORIES:
        if not native.existing_rule(library):
            system_library(name = library, library = library, static_abseil = static_abseil)

def rule_stubs(name = "rule_stubs", path = "tools/bazel/stubs"):
    """Defines stand-ins for the rule sets that Bazel itself would download.

    Args:
      name: Unused.
      path: Where the stand-ins are, absolute or from the root of the main workspace.
    """
    for repository in ["bazel_skylib", "remote_coverage_tools", "rules_cc", "rules_java", "rules_python"]:
        native.local_repository(name = repository, path = path + "/" + repository)
