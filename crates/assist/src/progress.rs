//! Work that takes many questions: asking them side by side, and telling how far it is.

use futures_util::{Stream, StreamExt, stream};

/// Is told how far the work is, in words.
pub type Progress<'p> = &'p (dyn Fn(String) + Sync);

/// How many questions one model is asked at the same time. Many more would run into its provider's
/// rate limit.
const AT_ONCE: usize = 4;

/// The answers, in the order of their questions.
pub(crate) fn answers_to<F: Future>(questions: Vec<F>) -> impl Stream<Item = F::Output> + Unpin {
    stream::iter(questions).buffered(AT_ONCE)
}
