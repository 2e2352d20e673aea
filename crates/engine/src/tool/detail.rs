//! How much of a schema a tool shows, while it still shows every input.

/// A description with no room for anything but its first sentence and its rules.
const RULES_ONLY: Option<usize> = Some(0);

#[derive(Debug, Clone, Copy)]
pub(super) struct Detail {
    /// Levels of objects inside an argument.
    pub depth: usize,
    /// Characters of an argument's description besides its rules.
    outer_prose: Option<usize>,
    /// The same for what is inside an argument. `None` for no description.
    inner_prose: Option<usize>,
    /// The longest list of choices that is given whole.
    pub choices: usize,
}

impl Detail {
    pub const RULES: Self = Self {
        depth: 4,
        outer_prose: RULES_ONLY,
        inner_prose: None,
        choices: 60,
    };

    /// For a tool, from the fullest to the barest. Structure outlasts prose, because a call fails
    /// without it.
    pub const LADDER: [Self; 3] = [
        Self {
            depth: 5,
            outer_prose: Some(200),
            inner_prose: Some(120),
            choices: 300,
        },
        Self {
            depth: 4,
            outer_prose: Some(120),
            inner_prose: RULES_ONLY,
            choices: 100,
        },
        Self::RULES,
    ];

    const WHOLE: Self = Self {
        depth: 16,
        outer_prose: Some(1_000),
        inner_prose: Some(300),
        choices: 2_000,
    };

    /// For an agent that asks for the whole schema, which it reads as text.
    pub const LADDER_OF_WHOLE: [Self; 3] = [
        Self::WHOLE,
        Self {
            outer_prose: Some(200),
            inner_prose: RULES_ONLY,
            ..Self::WHOLE
        },
        Self {
            outer_prose: RULES_ONLY,
            inner_prose: None,
            choices: 300,
            ..Self::WHOLE
        },
    ];

    pub fn prose_at(self, depth: usize) -> Option<usize> {
        if depth == 0 {
            self.outer_prose
        } else {
            self.inner_prose
        }
    }
}
