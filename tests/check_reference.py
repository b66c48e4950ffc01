"""Passes if docs/reference.md lists each public name, under a header that brings it, and lists no other.

usage: /usr/bin/python3 tests/check_reference.py [COMPILER_OPTION...]

Run it from the project's root, with the options that find mpi.h. It needs Debian's python3-clang-22.
The names are the code spans in the first column of the page's tables, except for types after an arrow:

    `check(model, ...)`    a name in the namespace semper, a macro, or a target or option of CMake
    `.stats`, `::min`      a member of the last such name
    `kind { a, b }`        a name with its enumerators or members
    `detail::builder`      an internal type whose members users call, so that they must be listed too
"""

import re
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from clang.cindex import AccessSpecifier, Cursor, CursorKind, Diagnostic, Index, TranslationUnit

PAGE = Path("docs/reference.md")
INCLUDE = Path("include")
# The page lists these once for all models.
MODEL_MEMBERS = {"state", "action", "initial", "successors", "is_final", "is_optional", "for_one_thread"}
MODEL_MEMBERS |= {"describe", "cuts_transitions"}
SCOPES = {
    CursorKind.STRUCT_DECL,
    CursorKind.CLASS_DECL,
    CursorKind.CLASS_TEMPLATE,
    CursorKind.CLASS_TEMPLATE_PARTIAL_SPECIALIZATION,
    CursorKind.ENUM_DECL,
}
NO_MEMBERS = {
    CursorKind.TEMPLATE_TYPE_PARAMETER,
    CursorKind.TEMPLATE_NON_TYPE_PARAMETER,
    CursorKind.TEMPLATE_TEMPLATE_PARAMETER,
    CursorKind.USING_DECLARATION,
}

Names = dict[str, set[Path]]  # each with the files that declare it


def is_name(spelling: str) -> bool:
    """False for operators, destructors, deduction guides and unnamed types."""
    return spelling.isidentifier()


def is_internal(declaration: Cursor) -> bool:
    return declaration.semantic_parent is not None and declaration.semantic_parent.spelling == "detail"


def members(scope: Cursor) -> Iterator[Cursor]:
    """The public ones, with those of internal bases. A public base has its own entry."""
    for child in scope.get_children():
        if child.kind == CursorKind.CXX_BASE_SPECIFIER and child.access_specifier == AccessSpecifier.PUBLIC:
            base = next(part.referenced for part in child.get_children() if part.kind != CursorKind.NAMESPACE_REF)
            if is_internal(base):
                yield from members(base.get_definition())
        elif child.kind.is_declaration() and child.kind not in NO_MEMBERS:
            is_public = child.access_specifier == AccessSpecifier.PUBLIC or scope.kind == CursorKind.ENUM_DECL
            if is_public and is_name(child.spelling) and child.spelling != scope.spelling:
                yield child


def declare(names: Names, name: str, declaration: Cursor, file: Path) -> None:
    names[name].add(file)
    if declaration.kind == CursorKind.TYPE_ALIAS_DECL:
        aliased = declaration.underlying_typedef_type.get_declaration()
        if aliased.kind == CursorKind.ENUM_DECL and is_internal(aliased):
            declaration = aliased
    if declaration.kind in SCOPES:
        for member in members(declaration):
            declare(names, f"{name}::{member.spelling}", member, file)


def collect(names: Names, namespace: Cursor, prefix: str, listed: set[str]) -> None:
    for child in namespace.get_children():
        name = prefix + child.spelling
        if child.kind == CursorKind.NAMESPACE:
            collect(names, child, name + "::", listed)
        elif is_name(child.spelling) and child.semantic_parent.kind == CursorKind.NAMESPACE:
            if not name.startswith("detail::") or name in listed:
                declare(names, name, child, Path(child.location.file.name))


def declared_names(listed: set[str], compiler_options: list[str]) -> Names:
    headers = sorted(INCLUDE.rglob("*.hpp"))
    source = "".join(f"#include <{header.relative_to(INCLUDE)}>\n" for header in headers)
    unit = Index.create().parse(
        "all_headers.cpp",
        ["-std=c++20", f"-I{INCLUDE}", *compiler_options],
        [("all_headers.cpp", source)],
        TranslationUnit.PARSE_SKIP_FUNCTION_BODIES,
    )
    for diagnostic in unit.diagnostics:
        if diagnostic.severity >= Diagnostic.Error:
            sys.exit(str(diagnostic))

    names: Names = defaultdict(set)
    for namespace in unit.cursor.get_children():
        if namespace.spelling == "semper":
            collect(names, namespace, "", listed)
    for header in headers:
        for found in re.findall(r"^#define (\w+)|^#(?:el)?if.*?(SEMPER_\w+)", header.read_text(), re.MULTILINE):
            names["".join(found)].add(header)
    for script in [Path("CMakeLists.txt"), *Path("cmake").glob("*.cmake"), *Path("tests").glob("**/CMakeLists.txt")]:
        for found in re.findall(r"option\((\w+)|set\((SEMPER_\w+) .* CACHE|add_library\((\S+) ALIAS", script.read_text()):
            names["".join(found)].add(script)
    public_functions = Path("cmake/compile_once.cmake")
    for function in re.findall(r"^function\((\w+)", public_functions.read_text(), re.MULTILINE):
        names[function].add(public_functions)
    return names


def listed_names() -> Iterator[tuple[str, str]]:
    """Each name, with the heading that it stands under."""
    heading = owner = ""
    for line in PAGE.read_text().splitlines():
        if line.startswith("## "):
            heading = line[3:]
        elif line.startswith("| "):
            cell = re.sub(r"→ `[^`]*`", "", line.split(" | ")[0])
            for span in re.findall(r"`([\w:.]+)([^`]*)`", cell):
                name = span[0].replace(".", "::")
                if name.startswith("::"):
                    name = owner + name
                else:
                    owner = name
                yield name, heading
                if parts := re.search(r" \{ (.*) \}$", span[1]):
                    yield from ((f"{name}::{part}", heading) for part in parts[1].split(", "))


def included_by(header: Path) -> set[Path]:
    found, waiting = {header}, [header]
    while waiting:
        text = waiting.pop().read_text()
        new = {INCLUDE / path for path in re.findall(r"#include <(semper/\S+)>", text)} - found
        found |= new
        waiting += new
    return found


def faults(compiler_options: list[str]) -> Iterator[str]:
    entries = list(listed_names())
    listed = {name for name, _ in entries}
    declared = declared_names(listed, compiler_options)
    # What lies within an internal name needs no entry.
    promised = {name for name, heading in entries if heading != "Internal"}
    internal = tuple(f"{name}::" for name in listed - promised)

    for name in sorted(declared.keys() - listed):
        owner, _, last = name.rpartition("::")
        is_of_model = last in MODEL_MEMBERS and f"{owner}::state" in declared and f"{owner}::action" in declared
        if not is_of_model and not name.startswith(internal):
            yield f"{name} is public, in {min(declared[name])}, but not listed"

    brought = {
        heading: included_by(INCLUDE / header[1])
        for heading in {heading for _, heading in entries}
        if (header := re.fullmatch(r"`<(.*)>`", heading))
    }
    for name, heading in entries:
        if name not in declared:
            yield f"{name} is listed, but does not exist"
        elif heading in brought and brought[heading].isdisjoint(declared[name]):
            yield f"{name} is listed under {heading}, which does not bring it"


if __name__ == "__main__":
    sys.exit("\n".join(f"{PAGE}: {fault}." for fault in faults(sys.argv[1:])) or None)
