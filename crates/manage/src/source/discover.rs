//! From a link to a description, following only what the pages name.

use std::collections::{HashSet, VecDeque};

use bytes::Bytes;
use footbridge_import::leads::{Leads, file_behind, is_page};
use footbridge_import::{Hints, NoOtherFiles};
use url::Url;

use super::web::{Fetched, Web, shown};

/// Links from the first page to the one that displays the docs.
const MAX_DEPTH: usize = 2;
const MAX_FETCHES: usize = 20;
const LINKS_A_PAGE: usize = 5;

pub(super) struct Found {
    pub bytes: Bytes,
    /// Where the bytes came from.
    pub url: Url,
    /// What to fetch for them again, which may redirect.
    pub link: Url,
}

fn found(link: &Url, Fetched { url, reply }: Fetched) -> Found {
    Found {
        bytes: reply.body,
        url,
        link: link.clone(),
    }
}

/// With no description to be found, it gives the first page that reads as written docs, or else the first page.
pub(super) fn description(web: &Web, start: &Url) -> Result<Found, String> {
    let start = file_behind(start).unwrap_or_else(|| start.clone());
    let (mut waiting, mut seen) = (VecDeque::from([(start.clone(), 0)]), HashSet::from([start]));
    let (mut fetches, mut pages) = (0, Vec::new());
    while let Some((link, depth)) = waiting.pop_front().filter(|_| fetches < MAX_FETCHES) {
        fetches += 1;
        let page = match web.fetch(&link) {
            Ok(page) => page,
            Err(why) if depth == 0 => return Err(why),
            Err(_) => continue,
        };
        let links = page
            .reply
            .headers
            .get_all(http::header::LINK)
            .into_iter()
            .filter_map(|links| links.to_str().ok());
        let is_html = is_page(&page.reply.body);
        let mut leads = Leads::of_page(
            if is_html { &page.reply.body } else { &[] },
            &page.url,
            links,
        );
        let reads = |page: &Fetched| {
            footbridge_import::import(&page.reply.body, None, &NoOtherFiles, &Hints::default())
                .is_ok()
        };
        if !is_html
            && if depth == 0 {
                leads.descriptions.is_empty() || reads(&page)
            } else {
                reads(&page)
            }
        {
            return Ok(found(&link, page));
        }
        let mut next_setting = 0;
        while let Some(setting) = leads
            .settings
            .get_index(next_setting)
            .cloned()
            .filter(|_| fetches < MAX_FETCHES)
        {
            (next_setting, fetches) = (next_setting + 1, fetches + 1);
            if let Ok(script) = web.fetch(&setting) {
                leads.read_script(
                    &String::from_utf8_lossy(&script.reply.body),
                    &page.url,
                    true,
                );
            }
        }
        if let Some(inline) = leads.inline {
            return Ok(Found {
                bytes: inline.into(),
                url: page.url,
                link,
            });
        }
        if let Some(link) = only_one(leads.descriptions.into_iter().collect())? {
            let fetched = web
                .fetch(&link)
                .map_err(|why| format!("its description is at {}, and {why}", shown(&link)))?;
            return Ok(found(&link, fetched));
        }
        // A page that is docs itself is what was meant; other docs that it links to are not.
        let is_docs = reads(&page);
        if is_docs && depth == 0 {
            return Ok(found(&link, page));
        }
        let onward = leads
            .pages
            .into_iter()
            .filter(|next| depth < MAX_DEPTH && seen.insert(next.clone()));
        waiting.extend(onward.take(LINKS_A_PAGE).map(|next| (next, depth + 1)));
        if is_docs || depth == 0 {
            pages.push(found(&link, page));
        }
    }
    pages.truncate(2);
    pages.pop().ok_or_else(|| "nothing was fetched".into())
}

/// One description as JSON and as YAML is one.
fn only_one(mut links: Vec<Url>) -> Result<Option<Url>, String> {
    let mut stems = HashSet::new();
    links.retain(|link| {
        stems.insert(
            [".json", ".yaml", ".yml"]
                .iter()
                .fold(link.as_str(), |link, ending| link.trim_end_matches(ending))
                .to_owned(),
        )
    });
    if links.len() > 1 {
        let listed: String = links
            .iter()
            .take(50)
            .map(|link| format!("\n  {link}"))
            .collect();
        return Err(format!(
            "it names {} descriptions. Give the link of one:{listed}",
            links.len()
        ));
    }
    Ok(links.pop())
}
