//! One of the API's pages, with the call that it answers.

use footbridge_api::Json;
use footbridge_app::Paging;

use super::bookmark::Bookmark;
use crate::answer::Answer;
use crate::arguments::CheckedArguments;
use crate::compiled::CompiledAction;

/// One of the API's pages, as it came.
pub(crate) struct Page<'p> {
    pub compiled: &'p CompiledAction,
    pub arguments: &'p CheckedArguments<'p>,
    pub answer: &'p Answer<'p>,
    pub bookmark: &'p Bookmark,
    pub items: &'p [Json<'p>],
    /// The whole answer, with the list in it.
    pub envelope: &'p Json<'p>,
}

impl<'p> Page<'p> {
    pub(super) fn paging(&self) -> Option<&'p Paging> {
        self.compiled.paging()
    }

    /// The value that the input which pages had in the request for this page.
    pub(super) fn sent_value(&self) -> Option<Json<'static>> {
        self.compiled
            .paging_value(self.arguments, &self.bookmark.position)
    }
}
