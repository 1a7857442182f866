"""A file that exports a built-in symbol's name can no longer refer to that symbol."""
NativeCcInfo = CcInfo  # buildifier: disable=native-cc-info
