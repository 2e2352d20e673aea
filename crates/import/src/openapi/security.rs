//! How the API is signed in to.

use footbridge_api::{Place, Requirement, Scheme, SchemeKind};

use super::Reader;
use crate::document::Node;

impl<'a> Reader<'a> {
    pub(super) fn schemes(&mut self) -> Vec<Scheme> {
        let root = self.documents.root();
        let components = root
            .get("components")
            .and_then(|components| self.resolved(components));
        let declared = components
            .and_then(|all| all.get("securitySchemes"))
            .or(root.get("securityDefinitions"));
        let Some(declared) = declared.and_then(|declared| self.resolved(declared)) else {
            return Vec::new();
        };
        let mut schemes = Vec::new();
        for (name, written) in declared.members() {
            let Some(node) = self.resolved(written) else {
                continue;
            };
            let kind = kind(node);
            if let SchemeKind::Unsupported(what) = &kind {
                self.documents
                    .warn(written, format!("signing in by {what} is not supported"));
            }
            let description = node.prose("description");
            self.charge(description.len());
            let flows = node.get("flows");
            let flow = flows.and_then(|flows| {
                flows
                    .get("authorizationCode")
                    .or(flows.get("clientCredentials"))
            });
            let flow = flow.or(Some(node)
                .filter(|node| matches!(node.text("flow"), Some("accessCode" | "application"))));
            let url = |key| {
                flow?
                    .text(key)
                    .filter(|url| url.len() < 2_000)
                    .map(str::to_owned)
            };
            schemes.push(Scheme {
                name: name.to_owned(),
                description,
                kind,
                authorization_url: url("authorizationUrl"),
                token_url: url("tokenUrl"),
            });
        }
        schemes
    }

    pub(super) fn security(&mut self, operation: Node<'a>) -> Option<Vec<Vec<Requirement>>> {
        // An empty list at the root is how generators write "nothing said", not "all is public".
        let root =
            Some(self.documents.root()).filter(|root| root.list("security").next().is_some());
        let holder = operation.get("security").map(|_| operation).or(root)?;
        let requirement = |(scheme, scopes): (&str, Node<'a>)| Requirement {
            scheme: scheme.to_owned(),
            scopes: scopes
                .items()
                .filter_map(|scope| scope.json.as_str())
                .map(str::to_owned)
                .collect(),
        };
        let ways: Vec<Vec<_>> = holder
            .list("security")
            .map(|way| way.members().map(requirement).collect())
            .collect();
        let texts = ways
            .iter()
            .flatten()
            .flat_map(|one| one.scopes.iter().chain([&one.scheme]));
        self.charge(texts.map(|text| text.len() + 24).sum::<usize>() + ways.len() * 24);
        Some(ways)
    }
}

fn kind(node: Node<'_>) -> SchemeKind {
    let lower = |key| node.prose(key).to_ascii_lowercase();
    let name = node.prose("name");
    let scheme = lower("scheme");
    let is_token = http::HeaderName::from_bytes(name.as_bytes()).is_ok();
    match (lower("type").as_str(), lower("in").as_str()) {
        ("oauth2" | "openidconnect" | "bearer", _) => SchemeKind::Bearer,
        ("http", _) if matches!(scheme.as_str(), "bearer" | "jwt" | "oauth") => SchemeKind::Bearer,
        ("http", _) if scheme == "basic" => SchemeKind::Basic,
        ("basic", _) => SchemeKind::Basic,
        ("http", _) => SchemeKind::Unsupported(format!("the HTTP scheme {scheme:?}")),
        ("apikey", "header") if is_token => SchemeKind::Key {
            place: Place::Header,
            name,
        },
        ("apikey", "cookie") if is_token => SchemeKind::Key {
            place: Place::Cookie,
            name,
        },
        ("apikey", "query") if !name.is_empty() => SchemeKind::Key {
            place: Place::Query,
            name,
        },
        ("apikey", _) => SchemeKind::Unsupported("a key with no valid name or place".into()),
        _ => SchemeKind::Unsupported(format!("{:?}", node.prose("type"))),
    }
}
