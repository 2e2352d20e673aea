//! The description that a viewer's script or settings hold or name. No script is run.

use footbridge_api::Json;
use lazy_regex::{regex, regex_is_match};
use serde_json::value::RawValue;
use url::Url;

use super::{SpecLinks, resolved};

/// Each object that is tried can take a reading of the whole script.
const MAX_OBJECTS_TRIED: usize = 10;
/// Swagger UI ships with its sample's address, which a site's own settings override.
const SAMPLE_HOST: &str = "petstore.swagger.io";

impl SpecLinks {
    /// Reads a script, or JSON, that is known to set up a viewer.
    pub fn read_settings(&mut self, settings: &str, page: &Url) {
        self.read_inline_description(settings);
        if self.inline.is_none() {
            self.read_addresses(settings, page);
        }
    }

    /// Any script may have a `url`, so its addresses count only if it names a viewer too.
    pub(super) fn read_script(&mut self, script: &str, page: &Url) {
        if regex_is_match!(r"(?i-u)swagger|redoc|scalar|createApiReference", script) {
            self.read_settings(script, page);
        } else {
            self.read_inline_description(script);
        }
    }

    fn read_inline_description(&mut self, script: &str) {
        if self.inline.is_some() {
            return;
        }
        let object_start =
            regex!(r#"(?:^|(?:swaggerDoc|spec|data|content)["']?\s*[:=])\s*(\{)\s*""#);
        self.inline = object_start
            .captures_iter(script)
            .take(MAX_OBJECTS_TRIED)
            .filter_map(|found| script.get(found.get(1)?.start()..))
            .find_map(leading_description)
            .map(str::to_owned);
    }

    fn read_addresses(&mut self, script: &str, page: &Url) {
        let setting = regex!(
            r#"(?x)
            (?: \b (?<key> url | configUrl | specUrl | spec_url ) ["']? \s* [:=] | Redoc\.init\( )
            \s* ["'`] (?<address> [^"'`\s]+ ) ["'`]"#
        );
        // Settings are often JSON inside a string.
        let unescaped = script.replace("\\\"", "\"").replace("\\/", "/");
        for found in setting.captures_iter(&unescaped) {
            let address = found.name("address");
            let Some(link) = address.and_then(|address| resolved(page, address.as_str())) else {
                continue;
            };
            if link.host_str() == Some(SAMPLE_HOST) && page.host_str() != Some(SAMPLE_HOST) {
                continue;
            }
            if found
                .name("key")
                .is_some_and(|key| key.as_str() == "configUrl")
            {
                self.settings.insert(link);
            } else {
                self.descriptions.insert(link);
            }
        }
    }
}

/// The JSON object that `text` starts with, if it is an OpenAPI description.
fn leading_description(text: &str) -> Option<&str> {
    let mut values = serde_json::Deserializer::from_str(text).into_iter::<&RawValue>();
    let object = values.next()?.ok()?.get();
    let tree = Json::parse(object).ok()?;
    let has = |key| tree.get(key).is_some();
    let is_description = has("paths") && (has("openapi") || has("swagger"));
    is_description.then_some(object)
}
