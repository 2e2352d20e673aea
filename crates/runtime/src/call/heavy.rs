//! Keeps work on large arguments and answers off the threads that serve other calls.

use std::sync::LazyLock;
use std::time::Duration;

use tokio::runtime::{Handle, RuntimeFlavor};
use tokio::sync::{Semaphore, SemaphorePermit};

/// Below these sizes, the work takes about as long as handing a thread's other calls over would.
/// Checking costs more for each byte than shaping does.
pub(super) const LARGE_ARGUMENTS: usize = 16 << 10;
pub(super) const LARGE_ANSWER: usize = 256 << 10;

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
