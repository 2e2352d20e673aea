//! Background work that lasts as long as its owner does.

use std::sync::Arc;
use std::time::Duration;

use footbridge_error::Result;

/// Runs `work` now and after each pause, until `owner` is dropped. Logs only when the work starts
/// or stops failing. `what` completes "cannot ...".
pub fn repeat<T, F>(
    owner: &Arc<T>,
    pause: Duration,
    what: &'static str,
    work: impl Fn(Arc<T>) -> F + Send + 'static,
) where
    T: Send + Sync + 'static,
    F: Future<Output = Result<()>> + Send,
{
    let owner = Arc::downgrade(owner);
    tokio::spawn(async move {
        let mut is_failing = false;
        while let Some(owner) = owner.upgrade() {
            let outcome = work(owner).await;
            match &outcome {
                Err(error) if !is_failing => {
                    tracing::error!("cannot {what}: {}", error.for_operator())
                }
                Ok(()) if is_failing => tracing::info!("can {what} again"),
                _ => {}
            }
            is_failing = outcome.is_err();
            tokio::time::sleep(pause).await;
        }
    });
}
