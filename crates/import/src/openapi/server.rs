//! Where the API is: `servers`, or Swagger's `host`, `basePath` and `schemes`.

use footbridge_api::Operation;
use indexmap::IndexMap;
use lazy_regex::{regex_is_match, regex_replace_all};
use url::Url;

use super::operation::PathItem;
use super::{Reader, Version};
use crate::document::Node;

impl<'a> Reader<'a> {
    pub(super) fn own_server(
        &mut self,
        item: &PathItem<'a>,
        operation: Node<'a>,
    ) -> Option<String> {
        self.server(operation)
            .or_else(|| self.server(item.holder("servers")?))
    }

    /// The base URL. Operations keep a server only where it is another one.
    pub(super) fn settle_servers(&mut self, operations: &mut [Operation]) -> Option<String> {
        let root = self.documents.root();
        let declared = self.server(root).or_else(|| self.swagger_server(root));
        let base = declared
            .or_else(|| most_used_server(operations))
            .or_else(|| self.link().map(|link| link.origin().ascii_serialization()));
        for operation in operations {
            operation
                .server
                .take_if(|server| Some(&*server) == base.as_ref());
        }
        base
    }

    fn link(&self) -> Option<&Url> {
        self.documents
            .location
            .as_ref()
            .filter(|location| matches!(location.scheme(), "http" | "https"))
    }

    /// Of several servers: the one that the source came from, else the first that could be called
    /// without a grant, else the first.
    fn server(&mut self, holder: Node<'a>) -> Option<String> {
        let servers: Vec<_> = holder
            .list("servers")
            .filter_map(|server| self.server_url(server))
            .collect();
        let origin = self.link().map(Url::origin);
        servers
            .into_iter()
            .min_by_key(|server| match Url::parse(server) {
                Ok(url) if Some(url.origin()) == origin => 0,
                Ok(url)
                    if url.scheme() == "https"
                        && url.domain().is_some_and(|name| name != "localhost") =>
                {
                    1
                }
                _ => 2,
            })
    }

    fn server_url(&mut self, server: Node<'a>) -> Option<String> {
        let written = server.text("url").or(server.json.as_str())?.trim();
        let mut unfilled = None;
        let filled = regex_replace_all!(r"\{([^{}]*)\}", written, |whole: &str, name: &str| {
            let variable = server
                .get("variables")
                .and_then(|variables| variables.get(name));
            let value = variable
                .and_then(|variable| variable.text("default").or(variable.texts("enum").next()));
            self.charge(value.map_or(0, str::len));
            if value.is_none() {
                unfilled = Some(whole.to_owned());
            }
            value
                .filter(|_| self.documents.fatal.is_none())
                .unwrap_or_default()
                .to_owned()
        });
        if let Some(variable) = unfilled {
            self.documents.warn(
                server,
                format!("the variable {variable} has no default, so this server is not used"),
            );
            return None;
        }
        self.absolute(&filled, server)
    }

    fn swagger_server(&mut self, root: Node<'a>) -> Option<String> {
        let path = root.prose("basePath");
        let path = path.trim_matches('/');
        let written = root.prose("host");
        let host = written
            .rsplit("://")
            .next()
            .unwrap_or_default()
            .trim_end_matches('/');
        if host.is_empty() {
            let is_given = self.version == Version::Swagger2 && root.get("basePath").is_some();
            return is_given.then(|| self.absolute(&format!("/{path}"), root))?;
        }
        let schemes: Vec<_> = root.texts("schemes").collect();
        let scheme = match self.link() {
            Some(link) if link.authority() == host => link.scheme(),
            _ if schemes.contains(&"http") && !schemes.contains(&"https") => "http",
            _ => "https",
        };
        self.absolute(&format!("{scheme}://{host}/{path}"), root)
    }

    /// Resolved against the source's link. Without one, a relative server stays relative.
    fn absolute(&mut self, written: &str, node: Node<'a>) -> Option<String> {
        let lacks_scheme = regex_is_match!(
            r"^(localhost|[\w-]+(\.[\w-]+)*\.[a-zA-Z]{2,})(:\d+)?(/|$)",
            written
        );
        let parsed = match self.link() {
            _ if lacks_scheme => Url::parse(&format!("https://{written}")),
            Some(link) => link.join(if written.is_empty() { "/" } else { written }),
            None if written.starts_with("//") => Url::parse(&format!("https:{written}")),
            None if written.contains("://") => Url::parse(written),
            None => {
                return Some(
                    format!("/{}", written.trim_start_matches(['.', '/']))
                        .trim_end_matches('/')
                        .into(),
                );
            }
        };
        match parsed {
            Ok(url) if matches!(url.scheme(), "http" | "https") => {
                Some(url.origin().ascii_serialization() + url.path().trim_end_matches('/'))
            }
            _ => {
                self.documents.warn(
                    node,
                    format!("the server {written:?} is not an HTTP address, so it is not used"),
                );
                None
            }
        }
    }
}

/// For sources that give servers only path by path.
fn most_used_server(operations: &[Operation]) -> Option<String> {
    let mut uses = IndexMap::<_, usize>::new();
    for operation in operations {
        *uses.entry(operation.server.as_ref()).or_default() += 1;
    }
    uses.into_iter()
        .rev()
        .max_by_key(|(_, count)| *count)?
        .0
        .cloned()
}
