//! Looking a name up, and refusing it unless all of its addresses are public.

use std::net::SocketAddr;

use reqwest::dns::{Addrs, Name, Resolve, Resolving};

use crate::ranges::is_public;

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("the name leads to an address that is not public")]
pub(crate) struct NotPublic;

/// Gives the HTTP client the very addresses that were checked.
pub(crate) struct PublicOnly;

impl Resolve for PublicOnly {
    fn resolve(&self, name: Name) -> Resolving {
        Box::pin(async move {
            let addresses = look_up(name.as_str()).await?;
            require_public(&addresses)?;
            Ok(Box::new(addresses.into_iter()) as Addrs)
        })
    }
}

/// The addresses have port 0, which the HTTP client replaces.
pub(crate) async fn look_up(name: &str) -> std::io::Result<Vec<SocketAddr>> {
    Ok(tokio::net::lookup_host((name, 0)).await?.collect())
}

/// One private address among public ones is enough to refuse, since any of them may be dialled.
pub(crate) fn require_public(addresses: &[SocketAddr]) -> Result<(), NotPublic> {
    if addresses.iter().all(|address| is_public(address.ip())) {
        Ok(())
    } else {
        Err(NotPublic)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_private_answer_spoils_a_lookup() {
        let addresses = ["1.0.0.1:0".parse().unwrap(), "10.0.0.1:0".parse().unwrap()];
        assert_eq!(require_public(&addresses), Err(NotPublic));
    }
}
