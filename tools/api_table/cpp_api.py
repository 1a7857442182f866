"""This library's public names, as clang reads them from the headers."""

import re
import tempfile
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path

from clang import cindex  # type: ignore[import]

_FOLDERS = ("netty_cpp/util", "netty_cpp/concurrent", "buffer", "transport", "handler")
_Kind = cindex.CursorKind
_SCOPES = {_Kind.CLASS_DECL, _Kind.STRUCT_DECL, _Kind.CLASS_TEMPLATE, _Kind.ENUM_DECL, _Kind.NAMESPACE}
_ALIASES = {_Kind.TYPE_ALIAS_DECL, _Kind.TYPE_ALIAS_TEMPLATE_DECL}
_HIDDEN = {cindex.AccessSpecifier.PRIVATE, cindex.AccessSpecifier.PROTECTED}


@dataclass
class _Scope:
    members: set[str] = field(default_factory=set)
    bases: set[str] = field(default_factory=set)


class CppApi:
    def __init__(self, root: Path) -> None:
        self._scopes: dict[str, _Scope] = defaultdict(_Scope)
        self._public: set[str] = set()
        with tempfile.TemporaryDirectory() as include:
            prefixed = Path(include, "netty_cpp")
            prefixed.mkdir()
            headers = []
            for folder in map(root.joinpath, _FOLDERS):
                (prefixed / folder.name).symlink_to(folder)
                headers += [path.relative_to(folder.parent) for path in sorted(folder.rglob("*.h"))]
            source = "".join(f'#include "netty_cpp/{header}"\n' for header in headers if "internal" not in header.parts)
            unit = cindex.Index.create().parse("all.cc", ["-std=c++20", f"-I{include}"], [("all.cc", source)])
            errors = [str(each) for each in unit.diagnostics if each.severity >= cindex.Diagnostic.Error]
            if errors:
                raise SystemExit("\n".join(errors))
            for cursor in unit.cursor.get_children():
                if cursor.kind == _Kind.NAMESPACE and cursor.spelling == "netty":
                    self._add_all(cursor, is_public=True)

    def has(self, name: str) -> bool:
        """For a name in the namespace `netty`, or `Class::member`."""
        scope, _, member = name.partition("::")
        return scope in self._public and (not member or member in self.members(scope))

    def members(self, name: str) -> set[str]:
        """Those that users can call or override, with the inherited ones."""
        found: set[str] = set()
        seen, waiting = set(), [name]
        while waiting:
            if (each := waiting.pop()) in self._scopes and each not in seen:
                seen.add(each)
                found |= self._scopes[each].members
                waiting += self._scopes[each].bases
        return found

    def _add_all(self, namespace: cindex.Cursor, is_public: bool) -> None:
        for cursor in namespace.get_children():
            if cursor.kind == _Kind.NAMESPACE and cursor.spelling == "internal":
                self._add_all(cursor, is_public=False)
            elif cursor.kind not in _SCOPES or cursor.is_definition():
                if is_public and cursor.semantic_parent.kind == _Kind.NAMESPACE:
                    self._public.add(cursor.spelling)
                self._add(cursor)

    def _add(self, cursor: cindex.Cursor) -> None:
        if cursor.kind in _ALIASES:
            self._scopes[cursor.spelling].bases |= self._names_in(cursor)
        if cursor.kind not in _SCOPES:
            return
        scope = self._scopes[cursor.spelling]
        for child in cursor.get_children():
            if child.access_specifier in _HIDDEN:
                continue
            if child.kind == _Kind.CXX_BASE_SPECIFIER:
                scope.bases |= self._names_in(child)
            elif child.kind.is_declaration():
                scope.members.add(child.spelling)

    def _names_in(self, cursor: cindex.Cursor) -> set[str]:
        """The type that a base or an alias names. A mixin, whose base is called Base, derives from its arguments."""
        text = "".join(token.spelling + " " for token in cursor.get_tokens()).rpartition("=")[2]
        names = re.findall(r"\b[A-Z]\w+", text)
        is_mixin = names and names[0] in self._scopes and "Base" in self._scopes[names[0]].bases
        return set(names if is_mixin else names[:1])
