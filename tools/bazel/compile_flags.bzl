"""For rules that run clang by themselves: what a C++ target's sources are compiled with."""

def search_flags(compilation):
    """The flags for the defines and the include folders of a compilation context.

    Args:
      compilation: That of a CcInfo.

    Returns:
      A list of strings.
    """
    flags = ["-D" + define for define in compilation.defines.to_list() + compilation.local_defines.to_list()]
    flags += ["-iquote" + folder for folder in compilation.quote_includes.to_list()]
    flags += ["-I" + folder for folder in compilation.includes.to_list()]
    outside = compilation.system_includes.to_list() + getattr(compilation, "external_includes", depset()).to_list()
    return flags + ["-isystem" + folder for folder in outside]
