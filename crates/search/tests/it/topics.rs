//! The topics of APIs with good tags, poor tags and none.

use footbridge_search::topics;

use crate::sample::app_of;

/// Each topic with its size. Checks that every action is under one, whatever their order.
fn sizes(lines: &[String]) -> Vec<String> {
    let of_lines = |lines: &[String]| {
        let app = app_of(lines);
        let actions: Vec<_> = app.actions.iter().enumerate().collect();
        let topics = topics(&app, &actions);
        let mut placed: Vec<_> = topics.values().flatten().copied().collect();
        placed.sort_unstable();
        assert_eq!(placed, Vec::from_iter(0..lines.len()));
        let sized = |(name, under): (String, Vec<usize>)| format!("{name} {}", under.len());
        topics.into_iter().map(sized).collect::<Vec<_>>()
    };
    let backwards: Vec<_> = lines.iter().rev().cloned().collect();
    assert_eq!(of_lines(lines), of_lines(&backwards));
    of_lines(lines)
}

/// `count` reads beneath a path. In `tag`, `#` stands for a word that no other action has.
fn reads(path: &str, count: usize, tag: &str) -> Vec<String> {
    let line = |number: usize| {
        let name = format!("{}x{number}", path.replace(['/', '{', '}'], ""));
        let line = format!(
            "GET {path}/{{id}}/{name} {name} {}",
            tag.replace('#', &name)
        );
        line.trim_end().to_owned()
    };
    (0..count).map(line).collect()
}

#[test]
fn tags_become_plain_plural_words() {
    let lines = [
        reads("/pull_requests", 5, "PullRequestController"),
        reads("/orgs", 4, "organization"),
        reads("/all", 3, "Search"),
    ];
    let expected = ["pull_requests 5", "organizations 4", "search 3"];
    assert_eq!(sizes(&lines.concat()), expected);
}

#[test]
fn paths_stand_in_for_tags_that_are_missing_all_alike_or_all_different() {
    for tag in ["", "Shop", "default", "#"] {
        let lines = [
            reads("/v2/accounts/{account}/order", 4, tag),
            reads("/v2/accounts/{account}/customers", 3, tag),
        ];
        assert_eq!(sizes(&lines.concat()), ["orders 4", "customers 3"], "{tag}");
    }
}

#[test]
fn a_path_that_is_a_methods_name_goes_under_its_object() {
    let lines = ["POST /createUser a", "POST /listUsers b", "POST /getBill c"];
    assert_eq!(sizes(&lines.map(str::to_owned)), ["users 2", "bills 1"]);
}

#[test]
fn a_huge_tag_gives_up_its_largest_parts() {
    let lines = [
        reads("/repos/{repo}/pulls", 25, "repository"),
        reads("/repos/{repo}/hooks", 22, "repository"),
        reads("/repos/{repo}/keys", 20, "repository"),
        reads("/repos", 30, "repository"),
        reads("/hooks", 50, "hooks"),
    ];
    let expected = [
        "hooks 50",
        "repositories 50",
        "pulls 25",
        "repository_hooks 22",
    ];
    assert_eq!(sizes(&lines.concat()), expected);
}

#[test]
fn tiny_topics_join_a_relative_or_other_once_the_list_is_long() {
    let mut lines = [
        reads("/calls", 5, ""),
        reads("/call_notes", 1, ""),
        reads("/users", 3, ""),
    ]
    .concat();
    assert_eq!(sizes(&lines), ["calls 5", "users 3", "call_notes 1"]);

    for number in 0..20 {
        lines.extend(reads(&format!("/table{number}s"), 1, ""));
    }
    let sizes = sizes(&lines);
    assert_eq!(sizes.len(), 12);
    assert_eq!([&sizes[0], &sizes[11]], ["calls 6", "other 11"]);
}
