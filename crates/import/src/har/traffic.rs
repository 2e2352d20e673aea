//! Tells a recording's API calls from its pages, assets, trackers and preflights.

use std::borrow::Cow;

use base64::Engine;
use footbridge_api::{Json, is_json_media_type};
use lazy_regex::regex_is_match;
use url::Url;

pub(super) struct Entry<'j> {
    pub request: &'j Json<'j>,
    pub response: &'j Json<'j>,
    pub url: Url,
    pub status: u16,
    pub body: Cow<'j, str>,
    pub answer: Cow<'j, str>,
}

pub(super) fn text<'j>(holder: &'j Json<'j>, path: &str) -> &'j str {
    path.split('.')
        .try_fold(holder, |holder, key| holder.get(key))
        .and_then(Json::scalar_text)
        .unwrap_or_default()
}

/// A list of names and values, such as headers.
pub(super) fn pairs<'j>(
    holder: &'j Json<'j>,
    key: &str,
) -> impl Iterator<Item = (&'j str, &'j str)> + use<'j> {
    holder
        .get(key)
        .map(Json::items)
        .unwrap_or_default()
        .iter()
        .map(|pair| (text(pair, "name"), text(pair, "value")))
}

/// A browser's resource types that are never a call to an API.
const ASSET_KINDS: [&str; 9] = [
    "script",
    "stylesheet",
    "image",
    "font",
    "media",
    "websocket",
    "ping",
    "preflight",
    "manifest",
];

/// Whether a request fetched a page or a part of one. `kind` is the browser's resource type.
fn is_asset(url: &Url, media_type: &str, kind: &str) -> bool {
    regex_is_match!(
        r"^(image|font|audio|video)/|css|javascript|ecmascript|wasm|html|manifest|x-component",
        media_type
    ) || regex_is_match!(
        "(?i-u)\\.(m?js|css|map|png|jpe?g|gif|svg|ico|webp|woff2?|ttf|wasm|webmanifest)$|/\
             (manifest|asset-manifest|swagger[\\w.]*|openapi)\\.json$|^/(_next|_nuxt|static|\
             assets|locales?|i18n|page-data|\\.well-known)/",
        url.path()
    ) || ASSET_KINDS.contains(&kind)
}

/// Whether a request reports to an analytics or monitoring service, by its host or its path.
fn is_tracker(url: &Url) -> bool {
    regex_is_match!(
        "(^|\\.)(google-analytics|googletagmanager|doubleclick|googlesyndication|segment|\
             mixpanel|amplitude|hotjar|fullstory|nr-data|clarity|heapanalytics|launchdarkly|\
             bugsnag|cloudflareinsights|datadoghq|posthog|plausible)\\.[a-z]+$|(^|\\.)\
             (analytics|telemetry|ingest|stats|tracking|metrics|pixel)\\.|^browser-intake",
        url.host_str().unwrap_or_default()
    ) || regex_is_match!(
        "/(collect|beacon|telemetry|envelope/?|rum|csp-reports?|(matomo|piwik)\\.php)$|^/\
             (cdn-cgi|socket\\.io|sockjs)/|^/tr/?$",
        url.path()
    )
}

impl<'j> Entry<'j> {
    /// `None` for what is no API call.
    pub fn read(entry: &'j Json<'j>) -> Option<Self> {
        let request = entry.get("request")?;
        let response = entry.get("response").unwrap_or(&Json::Null);
        let url = Url::parse(text(request, "url"))
            .ok()
            .filter(|url| matches!(url.scheme(), "http" | "https"))?;
        let method = text(request, "method").to_ascii_uppercase();
        let status = text(response, "status")
            .trim_end_matches(".0")
            .parse()
            .unwrap_or(0);
        let body = content(request.get("postData"));
        let answer = content(response.get("content"));
        let media_type = text(response, "content.mimeType").to_ascii_lowercase();
        let kind = text(entry, "_resourceType");
        let is_script_call = matches!(kind, "xhr" | "fetch")
            || regex_is_match!(r"/(api|rest|graphql)(/|$)", url.path());
        let is_asset = is_asset(&url, &media_type, kind);

        let answers_data = is_json_media_type(&media_type)
            || media_type.contains("xml")
            || media_type.contains("csv")
            || answer.trim_start().starts_with(['{', '[']);
        let is_change = method != "GET"
            && (is_json_media_type(text(request, "postData.mimeType"))
                || matches!(status, 201 | 204)
                || method != "POST");
        // A server that names no type for an empty answer is said to have sent text or HTML.
        let is_page_or_asset =
            is_asset && !(is_change && answer.is_empty() && media_type.contains("html"));
        let is_call = (answers_data || is_change || is_script_call)
            && !is_page_or_asset
            && !is_tracker(&url)
            && !matches!(&*method, "OPTIONS" | "CONNECT" | "")
            && status != 101;
        is_call.then_some(Self {
            request,
            response,
            url,
            status,
            body,
            answer,
        })
    }

    /// With any port.
    pub fn host(&self) -> &str {
        &self.url[url::Position::BeforeHost..url::Position::AfterPort]
    }
}

/// Empty for bytes that are no text.
fn content<'j>(holder: Option<&'j Json<'j>>) -> Cow<'j, str> {
    let holder = holder.unwrap_or(&Json::Null);
    let decoded = || {
        String::from_utf8(
            base64::engine::general_purpose::STANDARD
                .decode(text(holder, "text"))
                .ok()?,
        )
        .ok()
    };
    if text(holder, "encoding") == "base64" {
        decoded().unwrap_or_default().into()
    } else {
        text(holder, "text").into()
    }
}
