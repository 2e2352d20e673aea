//! How much of a schema a tool shows.

/// A description with no room for anything but its first sentence and its rules.
const RULES_ONLY: Option<usize> = Some(0);

#[derive(Debug, Clone, Copy)]
pub(super) struct Detail {
    /// Levels of objects inside an argument.
    pub depth: usize,
    /// Characters of an argument's description besides its rules. `None` for no description.
    outer_prose: Option<usize>,
    /// The same for what is inside an argument.
    inner_prose: Option<usize>,
    /// The longest list of choices that is given whole.
    pub choices: usize,
    /// Rules are lost at this detail, so it is only for a tool that a client would otherwise drop.
    pub is_last_resort: bool,
}

impl Detail {
    pub const BARE: Self = Self {
        depth: 0,
        outer_prose: None,
        inner_prose: None,
        choices: 10,
        is_last_resort: true,
    };

    /// From the fullest to the barest. Structure outlasts prose, because a call fails without it.
    pub const LADDER: [Self; 8] = [
        Self {
            depth: 5,
            outer_prose: Some(200),
            inner_prose: Some(120),
            choices: 300,
            is_last_resort: false,
        },
        Self {
            depth: 4,
            outer_prose: Some(120),
            inner_prose: RULES_ONLY,
            choices: 100,
            is_last_resort: false,
        },
        Self {
            depth: 4,
            outer_prose: RULES_ONLY,
            inner_prose: None,
            choices: 60,
            is_last_resort: false,
        },
        Self {
            depth: 2,
            outer_prose: RULES_ONLY,
            inner_prose: None,
            choices: 40,
            is_last_resort: false,
        },
        Self {
            depth: 1,
            outer_prose: RULES_ONLY,
            inner_prose: None,
            choices: 30,
            is_last_resort: false,
        },
        Self {
            depth: 0,
            outer_prose: RULES_ONLY,
            inner_prose: None,
            choices: 20,
            is_last_resort: true,
        },
        Self {
            depth: 1,
            outer_prose: None,
            inner_prose: None,
            choices: 20,
            is_last_resort: true,
        },
        Self::BARE,
    ];

    pub fn prose_at(self, depth: usize) -> Option<usize> {
        if depth == 0 {
            self.outer_prose
        } else {
            self.inner_prose
        }
    }
}
