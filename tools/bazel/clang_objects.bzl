"""Compiles sources with clang 19, for a target that g++ then links.

g++ 12 miscompiles coroutines, and Bazel has one compiler for a whole build. The two compilers share an ABI, so this
spares building the rest of the library twice.
"""

load(":compile_flags.bzl", "search_flags")

_MODE_FLAGS = {"dbg": ["-g"], "fastbuild": [], "opt": ["-O2", "-DNDEBUG", "-fno-omit-frame-pointer"]}

# g++ keeps an inline function's thunks in its COMDAT group, and clang does not. If the linker chose clang's group, it
# would drop those thunks. Without groups, clang's copies are plain weak symbols.
_COMPILE = 'clang++-19 -c -o "$@" && objcopy --remove-section=.group "$1"'

def _clang_objects_impl(ctx):
    compilation = ctx.attr.headers[ctx.attr._cc_info[platform_common.ToolchainInfo].symbol].compilation_context
    flags = _MODE_FLAGS[ctx.var["COMPILATION_MODE"]] + ctx.fragments.cpp.copts + ctx.fragments.cpp.cxxopts
    flags += ctx.attr.copts + search_flags(compilation)
    objects = []
    for source in ctx.files.srcs:
        objects.append(ctx.actions.declare_file("{}/{}.o".format(ctx.label.name, source.basename)))
        ctx.actions.run_shell(
            command = _COMPILE,
            arguments = [objects[-1].path, source.path] + flags,
            inputs = depset([source], transitive = [compilation.headers]),
            outputs = [objects[-1]],
            mnemonic = "ClangCompile",
            progress_message = "Compiling {} with clang".format(source.short_path),
            use_default_shell_env = True,
        )
    return [DefaultInfo(files = depset(objects))]

clang_objects = rule(
    implementation = _clang_objects_impl,
    attrs = {
        "copts": attr.string_list(),
        "headers": attr.label(doc = "A library with the headers and the dependencies of the sources."),
        "srcs": attr.label_list(allow_files = [".cc"]),
        "_cc_info": attr.label(default = Label("//tools/bazel/cc_info")),
    },
    fragments = ["cpp"],
)
