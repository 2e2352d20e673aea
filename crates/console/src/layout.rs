//! What stands around a page.

use axum::extract::Request;
use footbridge_manage::store::{AppRecord, Role, User};
use footbridge_manage::workspace::AppListing;
use maud::{DOCTYPE, Markup, html};

use crate::pages::assets::address;
use crate::reply::{Outcome, Reply};
use crate::widgets::badge;

/// Each with the paths that belong to it, and whether it is for admins alone.
const SECTIONS: &[(&str, &[&str], bool)] = &[
    ("Apps", &["/", "/apps", "/import", "/review"], true),
    ("Your apps", &["/use", "/connect"], false),
    ("Agents", &["/agents", "/build", "/chat"], false),
    ("Approvals", &["/approvals"], false),
    ("Models", &["/models"], true),
    ("People", &["/people", "/audit"], true),
];

const TABS: &[(&str, &str)] = &[
    ("Actions", ""),
    ("Settings", "/settings"),
    ("Access", "/access"),
    ("Test with AI", "/tests"),
    ("API changes", "/changes"),
    ("Activity", "/activity"),
    ("Publish", "/publish"),
];

#[derive(Default)]
pub struct Frame {
    section: String,
    pub is_for_script: bool,
    /// With its CSRF token.
    pub session: Option<(User, String)>,
    pub waiting: usize,
}

impl Frame {
    pub fn of(request: &Request) -> Self {
        let section = format!(
            "/{}",
            request.uri().path().split('/').nth(1).unwrap_or_default()
        );
        Self {
            section,
            is_for_script: request.headers().contains_key("x-footbridge-script"),
            ..Self::default()
        }
    }

    pub fn around(&self, title: &str, body: Markup) -> Markup {
        html! {
            (DOCTYPE)
            html lang="en" {
                head {
                    meta charset="utf-8";
                    meta name="viewport" content="width=device-width, initial-scale=1";
                    title { (title) " · Footbridge" }
                    link rel="icon" href=(address("icon.svg"));
                    link rel="stylesheet" href=(address("console.css"));
                    script type="module" src=(address("console.js")) {}
                }
                body {
                    header.top {
                        a.skip href="#main" { "Skip to the content" }
                        a.brand href="/" { img src=(address("icon.svg")) alt="" width="26" height="26"; "Footbridge" }
                        @if let Some((user, csrf)) = &self.session { (self.menu(user, csrf)) }
                    }
                    main #main { (body) }
                    div #notice role="status" {}
                }
            }
        }
    }

    fn menu(&self, user: &User, csrf: &str) -> Markup {
        html! {
            nav aria-label="Main" {
                @for (name, paths, _) in SECTIONS.iter().filter(|(_, _, is_for_admins)| !is_for_admins || user.role == Role::Admin) {
                    a href=[paths.first()] aria-current=[paths.contains(&&*self.section).then_some("true")] {
                        (name)
                        @if *name == "Approvals" && self.waiting > 0 { " " (badge("warn", self.waiting)) }
                    }
                }
            }
            form.who method="post" action="/sign-out" {
                input type="hidden" name="csrf" value=(csrf);
                a href="/account" { (user.name) }
                button.quiet { "Sign out" }
            }
        }
    }
}

pub fn status(record: &AppRecord) -> Markup {
    let AppListing {
        live,
        unpublished_changes,
        ..
    } = record.into();
    html! {
        @match live {
            Some(number) => { (badge("good", format!("Live: release {number}"))) @if unpublished_changes { (badge("warn", "Unpublished changes")) } }
            None => (badge("", "Not published")),
        }
    }
}

/// One of an app's pages for admins.
pub fn app_page(record: &AppRecord, tab: &str, body: Markup) -> Outcome {
    let page = html! {
        div.heading {
            div { h1 { (record.draft.title) } p.badges { code { (record.name) } (status(record)) } }
            @if record.live.is_some() { a.button href={"/use/" (record.name)} { "Connect a client" } }
        }
        nav.tabs aria-label="App" {
            @for (name, path) in TABS { a href={"/apps/" (record.name) (path)} aria-current=[(*name == tab).then_some("true")] { (name) } }
        }
        (body)
    };
    Reply::page(format!("{tab} · {}", record.draft.title), page)
}
