//! Tells an input that carries the API's own credential from one that only sounds like it.

use footbridge_api::{BodyKind, Operation, Place, Schemas, Scheme, SchemeKind, words};
use footbridge_app::Auth;
use footbridge_app::inputs::Input;
use lazy_regex::regex_is_match;
use rustc_hash::FxHashMap;

/// Names, without case or separators, that mean a credential wherever a source declares no sign-in.
const SURE: &str = "apikey xapikey apitoken xapitoken accesstoken xaccesstoken authtoken \
    xauthtoken authkey xauthkey privatetoken oauthtoken bearertoken accesskey subscriptionkey \
    xtoken";

/// Names that are as often a cursor, an invitation or the key of a record.
const UNSURE: &str = "token key auth appid appkey secret";

/// Every candidate ends in one of these, which rules out most names at a glance.
const ENDINGS: [&str; 5] = ["key", "token", "auth", "id", "secret"];
const AFTER_MAKERS_NAME: [&str; 4] = ["accesstoken", "apikey", "apitoken", "authtoken"];
/// Fewer operations than this may share a name by chance, even in a small API.
const MANY_USES: usize = 3;

pub struct CredentialInputs {
    /// Keys that the source or the owner names.
    named: Vec<(Place, String)>,
    declares_sign_in: bool,
    /// How many operations have a parameter of each candidate name.
    uses: FxHashMap<String, usize>,
    operations: usize,
}

impl CredentialInputs {
    pub fn new<'a>(
        auth: &Auth,
        schemes: &[Scheme],
        operations: impl Iterator<Item = &'a Operation>,
    ) -> Self {
        let mut found = Self {
            declares_sign_in: !schemes.is_empty(),
            named: Vec::new(),
            uses: FxHashMap::default(),
            operations: 0,
        };
        for scheme in schemes {
            if let SchemeKind::Key { place, name } = &scheme.kind {
                found.named.push((*place, name.clone()));
            }
        }
        if let Auth::Key(place, name) = auth {
            found.named.push((*place, name.clone()));
        }
        for operation in operations {
            found.operations += 1;
            for parameter in &operation.parameters {
                if let Some(name) = candidate(&parameter.name) {
                    *found.uses.entry(name).or_default() += 1;
                }
            }
        }
        found
    }

    /// Whether the input carries the credential.
    pub fn has(&self, input: &Input, operation: &Operation, graph: &Schemas) -> bool {
        let is_named = |(place, name): &(Place, String)| {
            *place == input.place && name.eq_ignore_ascii_case(&input.wire)
        };
        if self.named.iter().any(is_named) {
            return true;
        }
        let Some(name) = candidate(&input.wire) else {
            return false;
        };
        let description = input.description(operation, graph);
        let is_said = describes_credential(description);
        if !is_said && describes_other_token(description) {
            return false;
        }
        let uses = self.uses.get(&name).copied().unwrap_or(0);
        let is_sure = is_sure(&name);
        let is_everywhere =
            uses * 2 >= self.operations && (uses >= MANY_USES || is_sure || name == "token");
        let body_kind = operation.body.as_ref().map(|body| body.kind);
        match input.place {
            Place::Path => is_everywhere && uses >= MANY_USES && (is_sure || is_said),
            // In a JSON body, a key is far more often data, such as another service's key.
            Place::Body if body_kind == Some(BodyKind::Json) => {
                is_everywhere && (is_said || name == "token")
            }
            Place::Body => is_everywhere || (is_said && name == "token"),
            Place::Header | Place::Cookie => is_everywhere || is_said || is_sure,
            Place::Query => {
                is_said
                    || (is_sure && !self.declares_sign_in)
                    || (is_everywhere && (name != "key" || description.is_empty()))
            }
        }
    }
}

fn describes_credential(description: &str) -> bool {
    regex_is_match!(
        r"(?ix-u) \b auth(entication|orization)?\ (token|key) \b
        | \b (your|the\ user's)\ ([a-z]+\ ){0,2} (api\ key|token) \b
        | ^ (the\ )? (api\ key|access\ token) \b",
        description
    )
}

fn describes_other_token(description: &str) -> bool {
    regex_is_match!(
        r"(?i-u)\bpag(e|ing|ination)|cursor|continu|invit|reset|verif|confirm",
        description
    )
}

/// The name without case or separators, if it could be a credential's.
fn candidate(name: &str) -> Option<String> {
    let ends_with = |end: &str| {
        let start = name.len().saturating_sub(end.len());
        name.get(start..)
            .is_some_and(|own| own.eq_ignore_ascii_case(end))
    };
    if !ENDINGS.into_iter().any(ends_with) {
        return None;
    }
    let name = words::squash(name);
    (is_sure(&name) || words::is_in(UNSURE, &name)).then_some(name)
}

/// Whether the name surely means a credential, also with a maker's name inside, as in
/// `X-Acme-Access-Token`.
fn is_sure(name: &str) -> bool {
    words::is_in(SURE, name)
        || (name.starts_with('x') && AFTER_MAKERS_NAME.iter().any(|end| name.ends_with(end)))
}
