//! How each operation is signed in to. The credential itself joins a request only after approval.

mod credential;
mod inputs;

use footbridge_api::{Operation, Place, Scheme, SchemeKind, words};
use footbridge_app::Auth;
use footbridge_app::inputs::Input;
use lazy_regex::regex_captures;

pub use credential::{Credential, CredentialError};
pub use inputs::CredentialInputs;

/// One place in a request that holds the credential.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Carrier {
    pub place: Place,
    pub name: String,
    pub form: Form,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Form {
    /// The credential after this word and a space, or alone.
    After(Option<String>),
    Basic,
}

impl Carrier {
    fn authorization(form: Form) -> Self {
        Self {
            place: Place::Header,
            name: "Authorization".into(),
            form,
        }
    }

    fn bearer() -> Self {
        Self::authorization(Form::After(Some("Bearer".into())))
    }

    fn plain(place: Place, name: &str) -> Self {
        Self {
            place,
            name: name.to_owned(),
            form: Form::After(None),
        }
    }

    fn of(scheme: &Scheme) -> Option<Self> {
        Some(match &scheme.kind {
            SchemeKind::Bearer => Self::bearer(),
            SchemeKind::Basic => Self::authorization(Form::Basic),
            SchemeKind::Key {
                place: Place::Header,
                name,
            } if name.eq_ignore_ascii_case("authorization") => {
                Self::authorization(Form::After(word_before_key(scheme)))
            }
            SchemeKind::Key { place, name } => Self::plain(*place, name),
            SchemeKind::Unsupported(_) => return None,
        })
    }

    pub(crate) fn is_at(&self, place: Place, name: &str) -> bool {
        self.place == place
            && (self.name == name
                || (place == Place::Header && self.name.eq_ignore_ascii_case(name)))
    }

    /// Lower is better: headers stay out of servers' logs, and a key's name tells it from a
    /// header that only goes with a sign-in, such as a one-time code.
    fn rank(&self) -> u8 {
        let says_key = words::any_in("key token apikey auth secret", &words::split(&self.name));
        match (&self.form, self.place) {
            (Form::Basic, _) => 2,
            _ if *self == Self::bearer() => 0,
            (_, Place::Header) if says_key || self.name == "Authorization" => 1,
            (_, Place::Query) if says_key => 3,
            (_, Place::Header) => 4,
            _ => 5,
        }
    }
}

/// Swagger cannot declare a bearer token, so sources declare the whole header and explain it in words.
fn word_before_key(scheme: &Scheme) -> Option<String> {
    let said = regex_captures!(
        r#"(?-u)(?:Authorization: *|(?:[Pp]repend|[Pp]refix)[a-z ]{0,30}["'`]|["'`])(Bearer|bearer|[Tt]oken|Api-?Key|[Aa]pi-?[Kk]ey|Key|JWT|SSWS|Bot)[ "'`]"#,
        &scheme.description
    );
    let said = said.or(regex_captures!(
        r"^Authorization: ([\w-]+) CREDENTIAL$",
        &scheme.description
    ));
    let is_bearer = || {
        [&scheme.name, &scheme.description]
            .iter()
            .any(|text| words::any_in("bearer jwt", &words::split(text)))
    };
    said.map(|(_, word)| word.to_owned())
        .or_else(|| is_bearer().then(|| "Bearer".into()))
}

/// Where one operation takes the credential.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct SignIn {
    pub carriers: Vec<Carrier>,
    /// The operation also takes basic sign-in, which a credential of the form `name:password` is for.
    pub or_basic: bool,
}

/// Each set of carriers that signs in to the operation, as far as the source says.
pub fn sign_in_ways(schemes: &[Scheme], operation: &Operation) -> Vec<Vec<Carrier>> {
    let named = |name: &str| {
        schemes
            .iter()
            .find(|scheme| scheme.name == name)
            .and_then(Carrier::of)
    };
    let ways = operation.security.iter().flatten();
    ways.filter_map(|way| way.iter().map(|one| named(&one.scheme)).collect())
        .collect()
}

impl SignIn {
    /// `declared` holds the operation's inputs that carry the credential.
    pub fn plan(
        auth: &Auth,
        schemes: &[Scheme],
        operation: &Operation,
        declared: &[&Input],
    ) -> Self {
        let named = |name: &str| {
            schemes
                .iter()
                .find(|scheme| scheme.name == name)
                .and_then(Carrier::of)
        };
        let is_public = operation.security.as_ref().is_some_and(Vec::is_empty);
        let mut plan = Self::default();
        match auth {
            Auth::None => return plan,
            _ if is_public => {}
            Auth::Bearer => plan.carriers.push(Carrier::bearer()),
            Auth::Basic => plan.carriers.push(Carrier::authorization(Form::Basic)),
            Auth::Key(place, name) => plan.carriers.push(Carrier::plain(*place, name)),
            Auth::Scheme(name) => plan.carriers.extend(named(name)),
            Auth::Declared => {
                let mut ways = sign_in_ways(schemes, operation);
                ways.retain(|way| !way.is_empty());
                if ways.is_empty() {
                    ways.extend(
                        schemes
                            .iter()
                            .filter_map(Carrier::of)
                            .map(|carrier| vec![carrier]),
                    );
                }
                plan.or_basic = ways.iter().any(|way| {
                    matches!(
                        way.as_slice(),
                        [Carrier {
                            form: Form::Basic,
                            ..
                        }]
                    )
                });
                let best = ways
                    .into_iter()
                    .min_by_key(|way| (way.len(), way.iter().map(Carrier::rank).min()));
                plan.carriers = best.unwrap_or_default();
            }
        }
        let has_no_other = plan.carriers.is_empty();
        for input in declared
            .iter()
            .filter(|input| input.required || has_no_other)
        {
            if !plan
                .carriers
                .iter()
                .any(|carrier| carrier.is_at(input.place, &input.wire))
            {
                plan.carriers.push(Carrier::plain(input.place, &input.wire));
            }
        }
        if plan.carriers.is_empty() && !is_public {
            plan.carriers.push(Carrier::bearer());
        }
        plan
    }
}
