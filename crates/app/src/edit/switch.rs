//! Switches actions on and off.

use serde::Deserialize;

use crate::action::{LeftOut, Settings};
use crate::app::App;
use crate::level::Level;

/// Which actions are on.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Switch {
    All,
    None,
    Reads,
}

impl Settings {
    /// An action that is off already keeps its reason.
    pub fn switch(&mut self, is_on: bool) {
        if is_on {
            self.left_out = None;
        } else if self.is_on() {
            self.left_out = Some(LeftOut::by_owner());
        }
    }
}

impl App {
    /// An action that cannot be called stays off.
    pub fn switch(&mut self, switch: Switch) {
        for action in &mut self.actions {
            let settings = &mut action.settings;
            let is_wanted = match switch {
                Switch::All => true,
                Switch::None => false,
                Switch::Reads => settings.level == Level::Read,
            };
            let left_out = settings.left_out.as_ref();
            let is_callable = left_out.is_none_or(|left_out| left_out.reason.is_callable());
            settings.switch(is_wanted && is_callable);
        }
    }
}
