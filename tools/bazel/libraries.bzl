"""Where an optional library comes from, while its flag in //:BUILD.bazel is not set."""

load(":defs.bzl", "netty_cc_library")

# Only with modules does a label start with two signs.
_HAS_MODULES = str(Label("//:all")).startswith("@@")

# Bazel itself depends on these, so MODULE.bazel names them at no cost to a consumer. It names no other.
_ALWAYS_THERE = ["protobuf", "zlib"]

_NOT_GIVEN = (
    'netty_cpp has not been given {repository}. Add bazel_dep(name = "{repository}", version = "...") to MODULE.bazel, ' +
    "and `build --@netty_cpp//:{flag}={label}` to .bazelrc. netty_cpp's docs/bazel.md has the versions."
)

def default_label(label):
    """The target that stands for one of upstream's.

    Args:
      label: Upstream's label, as "@REPOSITORY//:NAME".

    Returns:
      A label, or None if only the consumer can name one.
    """
    if not _HAS_MODULES:
        return label
    if native.repository_name() == "@":
        return "@system_" + label[1:]
    return label if _repository_of(label) in _ALWAYS_THERE else None

def _repository_of(label):
    return label[1:].partition("//")[0]

def missing_library(name, message):
    """A library that no configuration matches, so whatever needs it fails with the message. A query still works."""
    netty_cc_library(
        name = name,
        tags = ["manual"],
        deps = select({"//tools/bazel:never": []}, no_match_error = message),
    )

def library_flag(name, label):
    """The flag that names an optional library.

    Args:
      name: The flag's name.
      label: Upstream's label, as "@REPOSITORY//:NAME".
    """
    default = default_label(label)
    if not default:
        default = "no_" + name
        missing_library(default, _NOT_GIVEN.format(flag = name, label = label, repository = _repository_of(label)))
    native.label_flag(name = name, build_setting_default = default, visibility = ["//visibility:public"])
