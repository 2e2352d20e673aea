//! What an agent is told where a list may have items that no page token reaches.

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Warning {
    /// The API says that there is more, in a way that cannot be followed.
    Unreachable,
    /// The API pages by a cursor, and the answer shows none that is recognised.
    NoCursor,
    /// The action pages, and the answer has no items that could be counted.
    NotAList,
    /// The pages ended with fewer items than the API counts.
    Shortfall { total: u64, seen: u64 },
    /// The page equals the last one, and its items have no ids.
    Alike,
    /// The API gives the same page again and again.
    Repeating,
}

impl Warning {
    /// `argument` is the one with which the agent can ask for a page itself.
    pub fn message(self, argument: Option<&str>) -> String {
        let problem = match self {
            Self::Unreachable => {
                "The API says that there are more items, but no page token reaches them.".into()
            }
            Self::NoCursor => {
                "There may be more items: no cursor was recognised in this answer.".into()
            }
            Self::NotAList => "There may be more: this answer could be one page of several.".into(),
            Self::Shortfall { total, seen } => {
                format!(
                    "The API counts {total} items, but its pages gave {seen}. There may be more."
                )
            }
            Self::Alike => {
                return "This page equals the one before. If the API ignores paging, \
                        these are the same items again."
                    .into();
            }
            Self::Repeating => {
                return "The API repeats its last page, so the list ends here.".into();
            }
        };
        match argument {
            Some(argument) => format!(
                "{problem} To go on, give the argument {argument} yourself. \
                 It is accepted even if the schema leaves it out."
            ),
            None => format!("{problem} Narrow the request to see them."),
        }
    }
}
