"""Docs pages of real servers, and a recording made by a real browser."""

import pytest

from e2e.parts.browser import chromium
from e2e.parts.footbridge import report

VISIT = """async token => {
  const call = (method, path, body) => fetch(`/api/v1${path}`, {
    method, body: JSON.stringify(body),
    headers: {Authorization: `token ${token}`, "Content-Type": "application/json"},
  }).then(answer => answer.json());
  await call("POST", "/user/repos", {name: "diary", private: true});
  for (const title of ["Dentist", "Taxes"]) {
    const issue = await call("POST", "/repos/recorder/diary/issues", {title});
    await call("GET", `/repos/recorder/diary/issues/${issue.number}`);
  }
  await call("GET", "/repos/recorder/diary/issues?page=1&limit=1");
  await call("GET", "/users/recorder");
}"""


@pytest.mark.parametrize("page", ["/", "/api/swagger"])
def test_gitea_is_found_from_its_pages(gitea, page):
    found = report("inspect", gitea.url + page)
    assert (len(found["actions"]), found["base_url"]) == (467, f"{gitea.url}/api/v1")


@pytest.mark.parametrize("page", ["/docs", "/redoc"])
def test_fastapi_is_found_from_its_pages(library, page):
    assert report("inspect", library + page)["name"] == "Library"


def test_a_recording_of_gitea_calls_gitea(gitea, tmp_path):
    token, har, store = gitea.add_user("recorder"), tmp_path / "visit", {"FOOTBRIDGE_DATA": str(tmp_path)}
    with chromium() as browser, browser.new_context(record_har_path=har) as context:
        page = context.new_page()
        page.goto(gitea.url)
        page.evaluate(VISIT, token)

    draft = report("import", "git", str(har), "--allow-private", gitea.url, env=store)
    names = [action["name"] for action in draft["actions"]]
    assert names == ["create_my_repo", "create_repo_issue", "get_repo_issue", "list_repo_issues", "get_user"]
    stored = (tmp_path / "footbridge.db").read_bytes()
    assert not [value for value in (token, "recorder", "diary", "Dentist") if value.encode() in stored]

    report("credential", "set", "git", env=store, secret=token)
    repo = '"repo_id": "recorder", "repo_id_2": "diary"'
    report("call", "git", "create_repo_issue", "--yes", "--args", f'{{{repo}, "title": "New"}}', env=store)
    assert report("call", "git", "list_repo_issues", "--args", f"{{{repo}}}", env=store)["total"] == 3
