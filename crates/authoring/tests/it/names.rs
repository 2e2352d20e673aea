//! Names that would mislead or mean nothing, and their near misses.

use crate::sample::app_of;

/// The name of each line's operation, which is the same in either order of the lines.
fn names(lines: &[&str]) -> Vec<String> {
    let of = |lines: &[&str]| -> Vec<_> {
        let actions = app_of(lines).actions.into_iter();
        actions.map(|action| action.settings.name).collect()
    };
    let reversed: Vec<_> = lines.iter().rev().copied().collect();
    let mut from_reversed = of(&reversed);
    from_reversed.reverse();
    assert_eq!(of(lines), from_reversed);
    from_reversed
}

#[test]
fn a_name_says_the_parent_that_its_path_has() {
    let labels = [
        "GET /orgs/{org}/labels orgListLabels",
        "GET /repos/{repo}/labels issueListLabels",
        "GET /repos/{repo}/issues/{n}/labels issueGetLabels",
        "POST /repos/{repo}/issues/{n}/labels issueAddLabel",
    ];
    assert_eq!(
        names(&labels),
        [
            "list_org_labels",
            "list_repo_labels",
            "list_issue_labels",
            "add_label"
        ]
    );
    let runs = [
        "GET /repos/{repo}/runs/{id} actionsGetWorkflowRun",
        "GET /repos/{repo}/workflows/{id}/runs actionsListWorkflowRuns",
    ];
    assert_eq!(names(&runs), ["get_workflow_run", "list_workflow_runs"]);
}

#[test]
fn a_minor_parent_does_not_get_the_bare_name() {
    let comments = [
        "POST /gists/{id}/comments gists/create-comment",
        "POST /repos/{repo}/issues/{n}/comments issues/create-comment",
        "GET /repos/{repo}/issues/{n}/events issues/list-events",
        "POST /repos/{repo}/pulls/{n}/comments pulls/create-review-comment",
        "GET /repos/{repo}/pulls/{n}/files pulls/list-files",
    ];
    assert_eq!(names(&comments)[0], "create_gist_comment");
    assert_eq!(names(&comments[..3])[0], "create_comment");
}

#[test]
fn a_generated_id_that_names_nothing_gives_way() {
    for (line, name) in [
        ("GET /widgets/{id} get_get", "get_widget"),
        ("GET /widgets/list list_list_get", "list_widgets"),
        ("GET /widgets listListWidgets", "list_widgets"),
        ("POST /api/create create Create a model", "create_model"),
        (
            "GET /get - Returns the request's headers",
            "get_request_headers",
        ),
        ("GET /json", "get_json"),
        ("GET /lists/{id} getList", "get_list"),
        ("POST /readlists createReadList", "create_read_list"),
        ("POST /posts createPost", "create_post"),
        ("GET /search search", "search"),
        ("POST /watches/{id}/stop stopStopWatch", "stop_stop_watch"),
    ] {
        assert_eq!(names(&[line]), [name], "{line}");
    }
}

#[test]
fn words_tell_rivals_apart_before_a_hash_does() {
    let searches = [
        "GET /species/search - Search species",
        "POST /species/search - Search species",
        "GET /species/search.json - Search species by common name",
    ];
    assert_eq!(
        names(&searches),
        [
            "search_species",
            "search_species_post",
            "search_species_by_common_name"
        ]
    );
    let cards = ["GET /cards", "GET /lists/{id}/cards"];
    assert_eq!(names(&cards), ["list_cards", "list_list_cards"]);
}

#[test]
fn a_name_has_the_verb_for_what_is_done() {
    for (line, name) in [
        (
            "POST /kernels/{id}/wiggle - Wiggle a kernel",
            "wiggle_kernel",
        ),
        (
            "POST /kernels/{id}/snapshot - Snapshot of the state",
            "create_kernel_snapshot",
        ),
    ] {
        assert_eq!(names(&[line]), [name], "{line}");
    }
}
