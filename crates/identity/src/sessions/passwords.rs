//! Hashing and verifying passwords, off the threads that serve requests.

use std::time::Duration;

use argon2::{Argon2, PasswordHasher, PasswordVerifier};
use tokio::sync::Semaphore;

use super::error::{MIN_PASSWORD_CHARS, SignInError};

/// Far more than anyone types or a password manager makes.
const MAX_PASSWORD_CHARS: usize = 1_000;
/// Each hash takes 19 MB and a core, so few run at once.
static HASHING: Semaphore = Semaphore::const_new(2);
/// The longest wait for a turn to hash.
const QUEUE_TIME: Duration = Duration::from_secs(5);

/// Checks a new password's length, and gives what is stored of it.
pub(super) async fn hash(password: &str) -> Result<String, SignInError> {
    let length = password.chars().count();
    if !(MIN_PASSWORD_CHARS..=MAX_PASSWORD_CHARS).contains(&length) {
        return Err(SignInError::PasswordLength);
    }
    let password = password.to_owned();
    let hash = in_turn(move || Argon2::default().hash_password(password.as_bytes())).await?;
    Ok(hash.map_err(SignInError::Hashing)?.to_string())
}

/// Takes as long without a stored hash as with one, so that the time does not tell who exists.
pub(super) async fn verify(password: &str, stored: Option<String>) -> Result<bool, SignInError> {
    let password = password.as_bytes().to_vec();
    in_turn(move || {
        let argon = Argon2::default();
        let Some(stored) = stored else {
            let _only_for_its_time = argon.hash_password(&password);
            return false;
        };
        argon.verify_password(&password, stored.as_str()).is_ok()
    })
    .await
}

async fn in_turn<T: Send + 'static>(
    work: impl FnOnce() -> T + Send + 'static,
) -> Result<T, SignInError> {
    let waiting = tokio::time::timeout(QUEUE_TIME, HASHING.acquire());
    let permit = waiting.await.map_err(|_| SignInError::Busy)?;
    let working = tokio::task::spawn_blocking(move || {
        // The work goes on if the visitor leaves, so it holds the permit itself.
        let _permit = permit;
        work()
    });
    working.await.map_err(|_| SignInError::Busy)
}
