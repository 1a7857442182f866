"""An aspect that runs the checker on the sources of C++ targets. See docs/checker.md."""

load("@rules_cc//cc:defs.bzl", "CcInfo")  # buildifier: disable=native-cc-info
load("//tools/bazel:compile_flags.bzl", "search_flags")

_SOURCES = ["cc", "cpp", "cxx", "c++", "C"]
_HEADERS = ["h", "hh", "hpp", "hxx"]

def _own_flags(ctx):
    # The other options are for a compiler that may not be clang.
    options = ctx.fragments.cpp.copts + ctx.fragments.cpp.cxxopts + getattr(ctx.rule.attr, "copts", [])
    return [option for option in options if len(option) > 2 and option.startswith(("-D", "-I", "-U", "-std="))]

def _check_impl(target, ctx):
    if CcInfo not in target:
        return []
    own = [file for name in ("srcs", "hdrs") for file in getattr(ctx.rule.files, name, []) if file.is_source]
    headers = [file for file in own if file.extension in _HEADERS]

    # A target's headers are checked where its sources include them, and on their own if it has no sources.
    units = [file for file in own if file.extension in _SOURCES] or headers
    contexts = [each[CcInfo].compilation_context for each in [target] + getattr(ctx.rule.attr, "implementation_deps", [])]
    flags = ["-std=c++20", "-xc++"] + _own_flags(ctx) + [flag for each in contexts for flag in search_flags(each)]
    included = [each.headers for each in contexts]
    stamps = []
    for unit in units:
        stamp = ctx.actions.declare_file("{}.netty_check/{}.ok".format(ctx.label.name, unit.short_path.replace("../", "")))
        ctx.actions.run(
            executable = "python3",
            arguments = [ctx.file._script.path, ctx.file._matchers.path, stamp.path, unit.path] +
                        [file.path for file in headers] + ["--"] + flags,
            inputs = depset([ctx.file._script, ctx.file._matchers] + own, transitive = included),
            outputs = [stamp],
            mnemonic = "NettyCheck",
            progress_message = "Checking " + unit.short_path,
            use_default_shell_env = True,
        )
        stamps.append(stamp)
    return [OutputGroupInfo(netty_check = depset(stamps))]

check = aspect(
    implementation = _check_impl,
    attrs = {
        "_matchers": attr.label(default = Label("//tools/checker:matchers.query"), allow_single_file = True),
        "_script": attr.label(default = Label("//tools/checker:check.py"), allow_single_file = True),
    },
    fragments = ["cpp"],
)
