"""An aspect that runs the checker on the sources of C++ targets. See docs/checker.md."""

# The rules_cc of Bazel 4 has no file to load this from.
_CcInfo = CcInfo  # buildifier: disable=native-cc-info

_SOURCES = ["cc", "cpp", "cxx", "c++", "C"]
_HEADERS = ["h", "hh", "hpp", "hxx"]

def _flags(ctx, compilation):
    flags = ["-std=c++20", "-xc++"]
    flags += ["-D" + define for define in compilation.defines.to_list() + compilation.local_defines.to_list()]

    # The other options are for a compiler that may not be clang.
    options = ctx.fragments.cpp.copts + ctx.fragments.cpp.cxxopts + getattr(ctx.rule.attr, "copts", [])
    flags += [option for option in options if len(option) > 2 and option[:2] in ("-D", "-I", "-U") or option.startswith("-std=")]
    flags += ["-iquote" + folder for folder in compilation.quote_includes.to_list()]
    flags += ["-I" + folder for folder in compilation.includes.to_list()]
    outside = compilation.system_includes.to_list() + getattr(compilation, "external_includes", depset()).to_list()
    return flags + ["-isystem" + folder for folder in outside]

def _check_impl(target, ctx):
    if _CcInfo not in target:
        return []
    own = [file for name in ("srcs", "hdrs") for file in getattr(ctx.rule.files, name, []) if file.is_source]
    headers = [file for file in own if file.extension in _HEADERS]

    # A target's headers are checked where its sources include them, and on their own if it has no sources.
    units = [file for file in own if file.extension in _SOURCES] or headers
    hidden = [dep[_CcInfo].compilation_context for dep in getattr(ctx.rule.attr, "implementation_deps", [])]
    flags = [flag for context in [target[_CcInfo].compilation_context] + hidden for flag in _flags(ctx, context)]
    included = [context.headers for context in [target[_CcInfo].compilation_context] + hidden]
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
