//! The tokens that callers send, and whom they stand for.

use std::sync::Arc;

use footbridge_domain::{Target, hash_token, hex};
use footbridge_error::Result;
use footbridge_store::is_valid;

use super::cache::{Bearer, Cache};
use super::follower::Follower;
use crate::access::Caller;

/// Gives `None` for a token that is unknown or has expired.
pub(super) async fn look_up(follower: &Follower, token: &str) -> Result<Option<Arc<Bearer>>> {
    let cache = follower.cache();
    let hash = hash_token(token);
    let mut bearer = cache.tokens.get(&hash);
    if bearer.is_none() {
        let loading = async {
            let _permit = follower.lookup_permit().await;
            match cache.tokens.get(&hash) {
                Some(loaded_meanwhile) => Ok(Some(loaded_meanwhile)),
                None => load(follower, hash, &cache).await,
            }
        };
        bearer = Box::pin(follower.ask(loading)).await?;
    }
    Ok(bearer.filter(|bearer| {
        bearer
            .expires_at
            .is_none_or(|expires_at| is_valid(bearer.created_at, expires_at))
    }))
}

pub(super) async fn load(
    follower: &Follower,
    hash: [u8; 32],
    cache: &Cache,
) -> Result<Option<Arc<Bearer>>> {
    let Some(record) = follower.store.token(&hex(&hash)).await? else {
        return Ok(None);
    };
    let bearer = Bearer {
        caller: Caller::of(&record.user),
        user: record.user,
        target: record.app.map(Target::from),
        created_at: record.created_at,
        expires_at: record.expires_at,
    };
    Ok(Some(cache.tokens.keep(hash, Arc::new(bearer))))
}
