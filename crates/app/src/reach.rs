//! How agents reach an action: in the tool list, through search, or not at all.

use serde::{Deserialize, Serialize};

use crate::action::{Action, LeftOut, Settings};
use crate::app::App;
use crate::app_settings::ToolMode;

/// Models choose badly among more tools than this, and some clients take no more.
pub const MAX_LISTED: usize = 40;

/// From the least prominent to the most.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Reach {
    Off,
    Searchable,
    Listed,
}

impl Settings {
    /// What the owner chose. The app's [`Listing`] decides what the tool list makes of it.
    pub fn reach(&self) -> Reach {
        if !self.is_on() {
            Reach::Off
        } else if self.listed {
            Reach::Listed
        } else {
            Reach::Searchable
        }
    }

    /// An action that is off already keeps its reason.
    pub fn set_reach(&mut self, reach: Reach) {
        if reach != Reach::Off {
            self.left_out = None;
            self.listed = reach == Reach::Listed;
        } else if self.is_on() {
            self.leave_out(LeftOut::by_owner());
        }
    }

    pub fn leave_out(&mut self, why: LeftOut) {
        self.left_out = Some(why);
        // The default, which is neither stored nor exported.
        self.listed = true;
    }
}

/// Which of an app's actions are in its tool list.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Listing {
    All,
    Chosen,
    Nothing,
}

impl Listing {
    pub fn has(self, settings: &Settings) -> bool {
        match self {
            Self::All => settings.is_on(),
            Self::Chosen => settings.reach() == Reach::Listed,
            Self::Nothing => false,
        }
    }
}

impl App {
    pub fn listing(&self) -> Listing {
        match self.settings.tools {
            ToolMode::List => Listing::All,
            ToolMode::Auto if self.count_listed() <= MAX_LISTED => Listing::Chosen,
            ToolMode::Auto | ToolMode::Search => Listing::Nothing,
        }
    }

    /// Whether the owner has put the action forward, whatever tools agents get. Such actions come
    /// first in a review, and OAuth asks for their scopes.
    pub fn is_prominent(&self, action: &Action) -> bool {
        match action.settings.reach() {
            Reach::Listed => true,
            Reach::Searchable => self.settings.tools == ToolMode::List,
            Reach::Off => false,
        }
    }

    pub fn count_listed(&self) -> usize {
        let actions = self.actions.iter();
        actions
            .filter(|action| action.settings.reach() == Reach::Listed)
            .count()
    }

    /// Whether one more action can be listed, without search taking the place of the whole list.
    pub fn has_room_in_list(&self) -> bool {
        self.settings.tools != ToolMode::Auto || self.count_listed() < MAX_LISTED
    }

    /// Whether so many actions are marked as listed that none is in the tool list.
    pub fn is_list_overfull(&self) -> bool {
        self.settings.tools == ToolMode::Auto && self.count_listed() > MAX_LISTED
    }

    /// Marks the actions of an overfull list as the searchable ones that they are, so that some can
    /// be listed. Agents see no change.
    pub fn clear_overfull_list(&mut self) {
        if !self.is_list_overfull() {
            return;
        }
        // OAuth asks for the scopes of listed actions, and these must go on working.
        let scopes = self.scopes();
        if let Some(oauth) = &mut self.settings.oauth {
            oauth.scopes = scopes;
        }
        for action in &mut self.actions {
            if action.settings.is_on() {
                action.settings.set_reach(Reach::Searchable);
            }
        }
    }
}
