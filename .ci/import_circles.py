"""Fails if the files of a crate, or its sibling folders, import each other in a circle.

    python .ci/import_circles.py crates

A path such as `crate::apps::Draft` is followed through re-exports to the file that defines the name.
Declaring a module, re-exporting a name and anything under `#[cfg(test)]` are no imports. Only paths are
read: a call of a method that another file adds to a type is not seen.
"""

import re
import sys
from collections import defaultdict, deque
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path

RustPath = tuple[str, ...]
# For each importer, what it imports, and one of the imports in words.
Graph = dict[Path, dict[Path, str]]

COMMENT_OR_LITERAL = re.compile(
    r"""//[^\n]*
      | /\*.*?\*/
      | \b[bc]?r(\#*)".*?"\1
      | "(?:\\.|[^"\\])*"
      | '(?:\\.[^']*|[^'\\])'""",
    re.VERBOSE | re.DOTALL,
)
TEST_ONLY = re.compile(r"#\[cfg\(test\)\]")
# An item ends at its semicolon, or with the block that it opens.
FIELD = re.compile(r"\s*(?:pub(?:\([^)]*\))? )?\w+:(?!:)[^,}]*")
ITEM_END = re.compile(r"[;{]")
BRACE = re.compile(r"[{}]")
MODULE = re.compile(r"\bmod (\w+);")
USE = re.compile(r"(\bpub(?:\([^)]*\))? )?\buse ([^;<]+);")
DEFINITION = re.compile(r"\b(?:struct|enum|trait|type|fn|const|static|mod|macro_rules!) (?=(\w+))")
INLINE_PATH = re.compile(r"(?<![\w:])\w+(?:::\w+)+")


@dataclass(eq=False)
class Module:
    file: Path
    parent: "Module | None"
    children: dict[str, "Module"] = field(default_factory=dict)
    defined: set[str] = field(default_factory=set)
    # What `use` brings into scope, by its name here.
    in_scope: dict[str, RustPath] = field(default_factory=dict)
    globs: list[RustPath] = field(default_factory=list)
    # The paths that its own code depends on.
    used: list[RustPath] = field(default_factory=list)

    def root(self) -> "Module":
        return self.parent.root() if self.parent else self

    def with_descendants(self) -> Iterator["Module"]:
        yield self
        for child in self.children.values():
            yield from child.with_descendants()


def end_of_item(code: str, start: int) -> int:
    if field := FIELD.match(code, start):
        return field.end()
    end = ITEM_END.search(code, start)
    if end is None:
        return len(code)
    if end[0] == ";":
        return end.end()
    depth = 0
    for brace in BRACE.finditer(code, end.start()):
        depth += 1 if brace[0] == "{" else -1
        if depth == 0:
            return brace.end()
    return len(code)


def code_of(file: Path) -> str:
    """The file without its comments, literals and tests."""
    code = COMMENT_OR_LITERAL.sub(" ", file.read_text(encoding="utf-8"))
    while test := TEST_ONLY.search(code):
        code = code[: test.start()] + code[end_of_item(code, test.end()) :]
    return code


def use_paths(tree: str) -> Iterator[tuple[str, RustPath]]:
    """Each name and path in the body of a `use`: `a::{b, c as d}` has b at a::b, and d at a::c."""
    prefixes: list[RustPath] = [()]
    for text, mark in re.findall(r"([^{},]*)([{},])", tree + ","):
        written, _, alias = text.partition(" as ")
        segments = tuple(re.findall(r"\w+|\*", written))
        path = prefixes[-1] + segments
        if mark == "{":
            prefixes.append(path)
        elif segments:
            if segments == ("self",):
                path = prefixes[-1]
            yield alias.strip() or path[-1], path
        if mark == "}":
            prefixes.pop()


def read_module(file: Path, parent: Module | None) -> Module:
    module = Module(file, parent)
    code = code_of(file)
    body = USE.sub("", code)
    words = set(re.findall(r"\w+", MODULE.sub("", body)))
    module.defined = set(DEFINITION.findall(body))
    module.used = [tuple(path.split("::")) for path in INLINE_PATH.findall(body)]

    for visibility, tree in USE.findall(code):
        for name, path in use_paths(tree):
            if name == "*":
                module.globs.append(path[:-1])
            else:
                module.in_scope[name] = path
            if not visibility or name in words:
                module.used.append(path)
    if module.globs:
        # Any word may be a name that a glob brought in.
        module.used += [(word,) for word in sorted(words)]

    owns_folder = parent is None or file.name == "mod.rs"
    folder = file.parent if owns_folder else file.with_suffix("")
    for name in MODULE.findall(code):
        child = folder / f"{name}.rs"
        if not child.exists():
            child = folder / name / "mod.rs"
        module.children[name] = read_module(child, module)
    return module


@dataclass(frozen=True)
class Target:
    """Where a path leads: to a module itself, or to an item that the module defines."""

    module: Module
    is_item: bool = False


Visited = frozenset[tuple[Module, str]]


def look_up(module: Module, name: str, visited: Visited) -> Target | None:
    if name == "crate":
        return Target(module.root())
    if name == "self":
        return Target(module)
    if name == "super":
        return Target(module.parent) if module.parent else None
    if (module, name) in visited:
        return None
    visited |= {(module, name)}

    if name in module.in_scope:
        return resolve(module, module.in_scope[name], visited)
    if name in module.children:
        return Target(module.children[name])
    if name in module.defined:
        return Target(module, is_item=True)
    for glob in module.globs:
        if target := resolve(module, (*glob, name), visited):
            return target
    return None


def resolve(module: Module, path: RustPath, visited: Visited = frozenset()) -> Target | None:
    """Follows a path as `module` writes it. A path into another crate leads nowhere."""
    target: Target | None = Target(module)
    for name in path:
        if target is None or target.is_item:
            break
        if name in target.module.children and name != path[-1]:
            # A module may share its name with a function that is re-exported from it.
            target = Target(target.module.children[name])
        else:
            target = look_up(target.module, name, visited)
    return target


def file_graph(root: Module) -> Graph:
    graph: Graph = defaultdict(dict)
    for module in root.with_descendants():
        for path in module.used:
            target = resolve(module, path)
            if target and target.is_item and target.module is not module:
                reason = f"{module.file} uses {'::'.join(path)}"
                graph[module.file].setdefault(target.module.file, reason)
    return graph


def folder_graph(files: Graph) -> Graph:
    """The same imports, between the two sibling folders (or files) in which their ends lie."""
    graph: Graph = defaultdict(dict)
    for importer, imports in files.items():
        for imported, reason in imports.items():
            shared = next(folder for folder in importer.parents if folder in imported.parents)
            start = shared / importer.relative_to(shared).parts[0]
            end = shared / imported.relative_to(shared).parts[0]
            graph[start].setdefault(end, reason)
    return graph


def shortest_circle(graph: Graph, start: Path) -> list[Path] | None:
    ways = deque([[start]])
    seen = set()
    while ways:
        way = ways.popleft()
        for imported in graph.get(way[-1], {}):
            if imported == start:
                return [*way, start]
            if imported not in seen:
                seen.add(imported)
                ways.append([*way, imported])
    return None


def circles(root_file: Path) -> list[str]:
    """Describes the shortest circle through each file and folder of a crate that lies on one."""
    files = file_graph(read_module(root_file, None))
    described: dict[frozenset[Path], str] = {}
    for graph in (files, folder_graph(files)):
        for start in sorted(graph):
            if circle := shortest_circle(graph, start):
                steps = [graph[importer][imported] for importer, imported in pairwise(circle)]
                title = " -> ".join(map(str, circle))
                described.setdefault(frozenset(circle), "\n    ".join([title, *steps]))
    return list(described.values())


def main(crates: Path) -> int:
    roots = sorted([*crates.glob("*/src/lib.rs"), *crates.glob("*/src/main.rs")])
    if not roots:
        print(f"{crates} holds no crates.", file=sys.stderr)
        return 2
    found = [circle for root in roots for circle in circles(root)]
    for circle in found:
        print(circle, file=sys.stderr)
    if found:
        print("These import each other in a circle. Move what they share below them.", file=sys.stderr)
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])))
