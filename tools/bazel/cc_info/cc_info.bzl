"""Hands the CcInfo symbol to a rule when it is analysed.

Bazel 9 has the symbol only in rules_cc, and the rules_cc of Bazel 4 to 6 lacks it. So a file that every consumer loads can
name it in neither way.
"""

load("@rules_cc//cc:defs.bzl", "CcInfo")  # buildifier: disable=native-cc-info

def _cc_info_impl(_ctx):
    return [platform_common.ToolchainInfo(symbol = CcInfo)]

cc_info = rule(implementation = _cc_info_impl)
