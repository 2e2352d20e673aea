"""The check for circles, on small crates that are written for each test."""

import pytest
from import_circles import main

USES_B = "use crate::b::B;\npub struct A(B);"


@pytest.fixture
def check(tmp_path, capsys):
    """Gives the first line about each circle in a crate with these files."""

    def run(files):
        source = tmp_path / "sample" / "src"
        for name, text in files.items():
            (source / name).parent.mkdir(parents=True, exist_ok=True)
            (source / name).write_text(text)
        status = main(tmp_path)
        lines = capsys.readouterr().err.replace(f"{source}/", "").splitlines()
        circles = [line for line in lines if " -> " in line]
        assert status == (1 if circles else 0)
        return circles

    return run


@pytest.mark.parametrize(
    "way_back",
    [
        "use crate::a::A;",
        "use super::{a::{self as first, A}, b};",
        "use crate::Renamed;",
        "use crate::a;\nfn make() { a::A::new(); }",
        "use crate::a::*;\nfn take(_: A) {}",
        "fn take(_: crate::a::A) {}",
        "const QUOTE: char = '\"';\nfn take<'a>(_: &'a super::Renamed, _: &'a str) { \"\"; }",
        "struct C {\n#[cfg(test)]\nseen: bool,\n}\nuse crate::a::A;",
        "#[cfg(test)]\nmod tests { fn one() {} }\nuse crate::a::A;",
    ],
)
def test_two_files_that_import_each_other_are_a_circle(check, way_back):
    files = {
        "lib.rs": "mod a;\nmod b;\npub use a::A as Renamed;",
        "a.rs": USES_B,
        "b.rs": f"pub struct B;\n{way_back}",
    }
    assert check(files) == ["a.rs -> b.rs -> a.rs"]


@pytest.mark.parametrize(
    "mention",
    [
        "/// See [`crate::a::A`].",
        'const TEXT: &str = "crate::a::A";',
        'const TEXT: &str = r#"" crate::a::A "#;',
        "#[cfg(test)]\nmod tests { fn one() {} use crate::a::A; }",
        "#[cfg(test)]\nmod tests;",
        "use another_crate::a::A;",
    ],
)
def test_comments_literals_tests_and_other_crates_do_not_count(check, mention):
    files = {
        "lib.rs": "mod a;\nmod b;\npub use a::A;",
        "a.rs": USES_B,
        "b.rs": f"pub struct B;\n{mention}",
        "b/tests.rs": "use crate::a::A;",
    }
    assert check(files) == []


def test_a_root_that_defines_and_uses_names_is_a_file_like_any_other(check):
    files = {
        "lib.rs": "mod a;\npub use a::A;\nconst LIMIT: u8 = 1;\npub fn make() -> A { A }",
        "a.rs": "use crate::LIMIT;\npub struct A;",
    }
    assert check(files) == ["a.rs -> lib.rs -> a.rs"]


def test_two_folders_can_be_a_circle_though_no_files_are(check):
    files = {
        "lib.rs": "mod a;\nmod b;",
        "a/mod.rs": "mod high;\nmod low;\npub use low::Low;",
        "a/high.rs": USES_B,
        "a/low.rs": "pub struct Low;",
        "b/mod.rs": "mod middle;\npub use middle::B;",
        "b/middle.rs": "use crate::a::Low;\npub struct B(Low);",
    }
    assert check(files) == ["a -> b -> a"]


def test_a_folder_without_crates_does_not_pass(tmp_path):
    assert main(tmp_path) == 2
