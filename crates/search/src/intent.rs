//! What a request wants done, whatever it is done to, and which kinds of action can do that.

use footbridge_api::words::is_in;

use crate::route::{Kind, verbs};

/// For a kind of action that an API may well use for the intent, as when it changes a thing by
/// creating a record.
const POSSIBLE_FIT: f64 = 0.75;
/// For any other kind. It is not nought, since requests and routes can both be misread.
const POOR_FIT: f64 = 0.4;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Intent {
    /// To find some things among many.
    Find,
    /// To see something, or to have a question answered.
    Read,
    Create,
    /// To put something in a thing, which may be a new record or a change of the old one.
    Add,
    Update,
    Delete,
    /// To bring something to an end, which may delete it or change its state.
    End,
    /// To do something that no other intent covers.
    Act,
    /// The request only names a thing, as in "issue comments".
    Mention,
    Unclear,
}

/// The verbs that a request starts with, by what they ask for.
const VERBS: [(Intent, &str); 7] = [
    (
        Intent::Find,
        "list browse enumerate search find look lookup locate filter query",
    ),
    (
        Intent::Read,
        "get show see view display fetch retrieve read tell describe inspect check summarise \
        summarize download preview count compare what which who whom whose when where why how is \
        are was were do does did has have any am",
    ),
    (
        Intent::Create,
        "create make new file post write submit register raise leave insert generate book \
        schedule record log draft compose upload invite import connect report place cut save",
    ),
    (Intent::Add, "add put attach give include apply append"),
    (
        Intent::Update,
        "update change edit rename modify set fix correct mark adjust switch turn move assign \
        replace bump increase decrease reduce lower extend upgrade downgrade reschedule postpone \
        shift close reopen resolve complete finish archive hide restrict enable disable tick \
        label tag configure",
    ),
    (
        Intent::Delete,
        "delete remove drop erase clear discard destroy trash wipe purge bin uninstall kick revoke",
    ),
    (
        Intent::End,
        "cancel stop end unassign unfollow unsubscribe unstar unblock unlink unpin unwatch detach \
        disconnect dismiss withdraw take",
    ),
];

impl Intent {
    /// What the word asks for, if it is a verb that is known.
    pub fn of_verb(word: &str) -> Option<Self> {
        let listed = VERBS.iter().find(|(_, said)| is_in(said, word));
        let intent = listed.map(|(intent, _)| *intent);
        intent.or_else(|| verbs::is_change(word).then_some(Self::Act))
    }

    /// Up to 1, for a kind of action that does what is wanted.
    pub fn fit(self, kind: Kind) -> f64 {
        use Kind::{Create, Delete, Get, List, Other, Search, Update};
        let (likely, possible): (&[Kind], &[Kind]) = match self {
            Self::Find => (&[List, Search], &[Get]),
            Self::Read => (&[List, Search, Get], &[]),
            Self::Create => (&[Create], &[Update, Other]),
            Self::Add => (&[Create, Update], &[Other]),
            Self::Update => (&[Update, Other], &[Create]),
            Self::Delete => (&[Delete], &[Update, Other]),
            Self::End => (&[Update, Delete, Other], &[Create]),
            Self::Act => (&[Create, Update, Other], &[Delete]),
            Self::Mention => (&[List, Search, Get], &[Create, Update, Delete, Other]),
            Self::Unclear => (&[List, Search, Get, Create, Update, Other], &[Delete]),
        };
        if likely.contains(&kind) {
            1.0
        } else if possible.contains(&kind) {
            POSSIBLE_FIT
        } else {
            POOR_FIT
        }
    }
}
