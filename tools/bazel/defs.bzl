"""The macros behind every C++ target. They take the ordinary cc_* arguments."""

load("@rules_cc//cc:defs.bzl", "cc_binary", "cc_library", "cc_test")
load(":clang_objects.bzl", "clang_objects")

# A target's options come after the build's, so the library keeps its exceptions in a build with -fno-exceptions.
_COPTS = ["-fexceptions"] + select({
    "//tools/bazel:strict_warnings_on": [
        "-Wall",
        "-Wextra",
        "-Werror",
        "-Wno-unused-parameter",  # Handlers override callbacks with many arguments.
    ],
    "//conditions:default": [],
})

# The `target_compatible_with` of a test that counts heap calls. A sanitizer has its own malloc(), and turns the pools off.
NOT_UNDER_SANITIZERS = select({
    "//tools/bazel:sanitizer_on": ["//tools/bazel:never"],
    "//conditions:default": [],
})

def _joined(name, srcs, testonly):
    """The sources, which this repository's builds compile as one file, since most of their time would go on headers."""
    if type(srcs) != "list" or len(srcs) < 2 or [src for src in srcs if src.endswith(".h")]:
        return srcs
    native.genrule(
        name = name + ".join",
        testonly = testonly,
        srcs = srcs,
        outs = [name + ".joined.cc"],
        cmd = """awk 'FNR == 1 { print "#line 1 \\"" FILENAME "\\"" } 1' $(SRCS) > $@""",
        tags = ["manual"],
        visibility = ["//visibility:private"],
    )
    return select({"//tools/bazel:sources_joined": [name + ".joined.cc"], "//conditions:default": srcs})

def _declare(rule, name, copts, coroutines = False, joined = True, **kwargs):
    """Declares a target. Inside this repository, clang compiles the sources of one that uses coroutines."""
    deps = kwargs.get("deps", [])
    if coroutines or type(deps) == "list" and "//transport/coroutine" in deps:
        objects = name + ".objects"
        clang_objects(
            name = objects,
            srcs = kwargs["srcs"],
            copts = _COPTS + copts,
            headers = name + ".headers",
            testonly = rule == cc_test or kwargs.get("testonly", False),
            tags = ["manual"],
        )
        cc_library(
            name = name + ".headers",
            testonly = rule == cc_test or kwargs.get("testonly", False),
            tags = ["manual"],
            **{key: kwargs[key] for key in ("deps", "hdrs", "include_prefix") if key in kwargs}
        )
        kwargs["srcs"] = select({"//tools/bazel:coroutines_by_clang": [objects], "//conditions:default": kwargs["srcs"]})
    elif joined and "srcs" in kwargs:
        kwargs["srcs"] = _joined(name, kwargs["srcs"], rule == cc_test or kwargs.get("testonly", False))
    rule(name = name, copts = _COPTS + copts, **kwargs)

def netty_cc_library(name, copts = [], visibility = ["//visibility:private"], **kwargs):
    """A library whose headers are included as "netty_cpp/PACKAGE/HEADER".

    Args:
      name: The target's name.
      copts: Added after the project's own.
      visibility: Private unless given.
      **kwargs: Passed to cc_library.
    """
    package = native.package_name()

    # Headers under //netty_cpp already have the prefix in their path.
    if package.split("/")[0] != "netty_cpp":
        kwargs["include_prefix"] = "netty_cpp/" + package if package else "netty_cpp"
    _declare(cc_library, name, copts, visibility = visibility, **kwargs)

def netty_internal_package(name, shared_with = [], exclude = []):
    """The targets of a package's internal/ folder, on which neither consumers nor the examples can depend.

    A package and its internals include each other, so the parent compiles the files of `:sources` and lists the
    dependencies of both. The target `name` holds the headers.

    Args:
      name: Always "internal".
      shared_with: The packages that may include the headers, besides the parent and the tests.
      exclude: Patterns of the sources that are left out of `:sources`.
    """
    parent = "//" + native.package_name().rpartition("/")[0] + ":__pkg__"
    netty_cc_library(
        name = name,
        hdrs = native.glob(["*.h"]),
        # The headers compile only together with their parent's.
        features = ["-layering_check", "-parse_headers"],
        visibility = [parent, "//tests:__subpackages__"] + shared_with,
    )
    native.filegroup(
        name = "sources",
        srcs = native.glob(["*.cc"], exclude = exclude, allow_empty = True),
        visibility = [parent],
    )

def netty_cc_binary(name, copts = [], **kwargs):
    """A program. Headers that it shares between its sources go in a netty_cc_library."""
    _declare(cc_binary, name, copts, **kwargs)

def netty_cc_test(name, copts = [], size = "small", **kwargs):
    """A test, small (60 seconds at most) unless `size` says otherwise. List @googletest in its deps."""
    _declare(cc_test, name, copts, size = size, **kwargs)
