"""For rules that run clang by themselves: what a C++ target's sources are compiled with."""

# The rules_cc of Bazel 4 has no file to load this from.
_CcInfo = CcInfo  # buildifier: disable=native-cc-info

def compilation_of(target):
    """The target's compilation context, or None if it is no C++ target."""
    return target[_CcInfo].compilation_context if _CcInfo in target else None

def search_flags(compilation):
    """The flags for the defines and the include folders of a compilation context.

    Args:
      compilation: As compilation_of() gives it.

    Returns:
      A list of strings.
    """
    flags = ["-D" + define for define in compilation.defines.to_list() + compilation.local_defines.to_list()]
    flags += ["-iquote" + folder for folder in compilation.quote_includes.to_list()]
    flags += ["-I" + folder for folder in compilation.includes.to_list()]
    outside = compilation.system_includes.to_list() + getattr(compilation, "external_includes", depset()).to_list()
    return flags + ["-isystem" + folder for folder in outside]
