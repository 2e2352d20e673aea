//! Keeps work on large arguments and answers off the threads that serve other calls.

use std::future::poll_fn;
use std::pin::Pin;
use std::sync::LazyLock;
use std::time::Duration;

use tokio::runtime::{Handle, RuntimeFlavor};
use tokio::sync::{Semaphore, SemaphorePermit};

/// Below these sizes, the work takes about as long as handing a thread's other calls over would.
/// Checking costs more for each byte than shaping does.
pub(super) const LARGE_ARGUMENTS: usize = 16 << 10;
pub(super) const LARGE_ANSWER: usize = 256 << 10;
/// Reading, sending and logging cost less for each byte than checking, but need several hand-overs.
const LARGE_MESSAGE: usize = 64 << 10;

/// One for each core. More at once would finish no sooner, and would each hold their memory.
static TURNS: LazyLock<Semaphore> =
    LazyLock::new(|| Semaphore::new(std::thread::available_parallelism().map_or(1, usize::from)));

/// Gives `None` where no turn comes within `time`.
pub(super) async fn turn(time: Duration) -> Option<SemaphorePermit<'static>> {
    tokio::time::timeout(time, TURNS.acquire()).await.ok()?.ok()
}

/// Runs `work` here, while another thread takes over this one's other calls.
pub(super) fn run<T>(work: impl FnOnce() -> T) -> T {
    match Handle::current().runtime_flavor() {
        RuntimeFlavor::MultiThread => tokio::task::block_in_place(work),
        _ => work(),
    }
}

/// Awaits a front end's work on a message of `size` bytes. Nearly every stage of a call goes
/// over its arguments, so for a large message each step runs apart from the other calls.
pub async fn apart_if_large<F: Future>(size: usize, mut work: Pin<&mut F>) -> F::Output {
    if size <= LARGE_MESSAGE {
        return work.await;
    }
    // Only the first step waits for a turn. That paces a flood of messages, and holds up no
    // call whose time is already running.
    let mut turn = Box::pin(TURNS.acquire()).await.ok();
    poll_fn(|context| {
        let step = run(|| work.as_mut().poll(context));
        drop(turn.take());
        step
    })
    .await
}

#[cfg(test)]
mod tests {
    use std::pin::pin;
    use std::sync::mpsc;

    use super::*;

    #[tokio::test(flavor = "multi_thread", worker_threads = 1)]
    async fn a_later_step_of_a_large_message_leaves_the_only_worker_to_other_calls() {
        let large_call = tokio::spawn(async {
            let work = pin!(async {
                tokio::task::yield_now().await;
                let (sender, receiver) = mpsc::channel();
                tokio::spawn(async move { sender.send("the other call ran") });
                receiver.recv_timeout(Duration::from_secs(10))
            });
            apart_if_large(LARGE_MESSAGE + 1, work).await
        });
        assert_eq!(large_call.await.unwrap(), Ok("the other call ran"));
    }
}
