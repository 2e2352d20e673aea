//! The part that a thing usually plays for the people who use a product, going by its name alone.

use footbridge_api::words::is_in;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// What people work on every day, however deep in an API it is.
    Work,
    /// The same where an API is built around it. Deeper down, its name stands for minor things.
    WorkAtTheTop,
    /// What holds the work. It is looked up every day, and seldom made or changed.
    Container,
    /// What the work is sorted and described by. It too is mostly looked up.
    Vocabulary,
    /// Their records are looked up every day, but made and changed by administrators.
    People,
    /// What is set up once and keeps a product running.
    Configuration,
    Unknown,
}

const WORK: &str = "message comment reply history issue ticket task subtask todo note document \
    content contact customer order product invoice payment article conversation playlist lead deal \
    booking appointment question answer pull commit branch employee item incident alert dashboard \
    expense shipment reservation opportunity candidate story transaction balance merge_request \
    pull_request time_entry timesheet patient student recipe";
const WORK_AT_THE_TOP: &str = "page file folder event meeting post card email thread draft \
    subscription site deploy deployment book review call charge refund price track campaign \
    subscriber release build run job pipeline execution submission recording video photo album \
    movie queue coupon dispute quote bill transfer record row entry reaction chart query player \
    monitor survey";
const CONTAINERS: &str = "project repository board list channel calendar workspace database table \
    form space collection company course library spreadsheet workflow service server instance \
    container";
const VOCABULARY: &str = "label tag category field milestone section attachment activity status \
    checklist priority sprint";
const PEOPLE: &str = "user account organization team member group usergroup person";
/// One of these anywhere in a name is enough.
const CONFIGURATION: &str = "setting settings config configuration preference pref key token \
    secret credential version template permission role policy runner variable quota limit schema \
    scheme migration backup certificate license session avatar icon thumbnail badge protection \
    mirror cache stat statistic type option meta metadata rule scope proxy watch test helper \
    legacy beta mapping snapshot cluster shard country currency language locale timezone property \
    attribute definition integration plugin extension installation provider hook restriction \
    security custom default theme import export sync validation verification invitation";
/// A word that is run together with another, as in `workflowscheme`, counts from this length on.
/// Shorter ones end too many other words: `monkey`, `contest`.
const SHORTEST_ENDING: usize = 6;

/// What is said about another thing.
const DISCUSSION: &str = "comment reply message note";

impl Role {
    /// `thing` is spelt as [`crate::route::thing`] spells it.
    pub fn of(thing: &str) -> Self {
        let by_whole_name = [
            (WORK, Self::Work),
            (WORK_AT_THE_TOP, Self::WorkAtTheTop),
            (CONTAINERS, Self::Container),
            (VOCABULARY, Self::Vocabulary),
            (PEOPLE, Self::People),
        ];
        for (table, role) in by_whole_name {
            if is_in(table, thing) {
                return role;
            }
        }
        if thing.split('_').any(is_configuration_word) {
            Self::Configuration
        } else {
            Self::Unknown
        }
    }

    pub fn is_work(self) -> bool {
        matches!(self, Self::Work | Self::WorkAtTheTop)
    }
}

pub fn is_discussion(thing: &str) -> bool {
    is_in(DISCUSSION, thing)
}

fn is_configuration_word(word: &str) -> bool {
    let last_start = word.len().saturating_sub(SHORTEST_ENDING);
    let mut endings = (0..=last_start).filter_map(|start| word.get(start..));
    endings.any(|ending| is_in(CONFIGURATION, ending))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn configuration_is_seen_inside_longer_names_but_not_in_chance_endings() {
        for thing in ["quota", "issue_template", "workflowscheme"] {
            assert_eq!(Role::of(thing), Role::Configuration, "{thing}");
        }
        for thing in ["monkey", "contest", "keyword", ""] {
            assert_eq!(Role::of(thing), Role::Unknown, "{thing}");
        }
    }
}
