//! The commands that use a model.

use clap::{Args, Subcommand};
use footbridge_manage::assist::Provider;
use footbridge_manage::{Source, parse_address};
use url::Url;

use super::options::choice;

#[derive(Subcommand)]
pub enum AssistCommand {
    /// Add and choose the models that draft, test and chat
    #[command(subcommand)]
    Model(ModelCommand),
    /// Have a model word the draft of an app that exists
    Draft {
        app: String,
        #[arg(long, value_name = "NAME")]
        model: Option<String>,
        /// Let it choose which actions are on, too
        #[arg(long)]
        pick: bool,
    },
    /// Test whether models pick the right actions of the draft. Calls no API
    Test {
        app: String,
        /// A list of {"request", "action", "inputs"} to run in place of the saved tests
        #[arg(long, value_name = "FILE")]
        cases: Option<Source>,
        /// [default: the test models]
        #[arg(long, value_name = "NAME")]
        model: Vec<String>,
        /// Exit 1 only if a model passes less than this share, such as 0.9 or 90%
        #[arg(long, value_name = "SHARE", value_parser = share)]
        min_score: Option<f64>,
    },
    /// List, add and remove an app's saved tests
    Tests(Tests),
    /// Have a model propose better wording for an action that is got wrong, and try it on the tests
    Reword {
        app: String,
        action: String,
        #[arg(long, value_name = "NAME")]
        model: Option<String>,
        /// Put the wording that was last proposed into the draft
        #[arg(long, conflicts_with = "model")]
        accept: bool,
    },
}

#[derive(Args)]
pub struct Tests {
    pub app: String,
    /// Save the tests in a file like that of test --cases
    #[arg(long, value_name = "FILE")]
    pub add: Option<Source>,
    /// By its request
    #[arg(long, value_name = "REQUEST")]
    pub remove: Vec<String>,
    /// Have a model write more
    #[arg(long)]
    pub write: bool,
    #[arg(long, value_name = "NAME", requires = "write")]
    pub model: Option<String>,
}

#[derive(Subcommand)]
pub enum ModelCommand {
    Add {
        name: String,
        /// openai is also for anything compatible, such as llama.cpp
        #[arg(long, value_parser = choice::<Provider>(["openai", "anthropic", "gemini", "ollama"]))]
        provider: Provider,
        /// The provider's name for it
        #[arg(long, value_name = "ID")]
        model: String,
        /// [default: the provider's own]
        #[arg(long, value_parser = parse_address)]
        url: Option<Url>,
        /// The variable that holds the key. A sealed copy serves where it is not set
        #[arg(long, value_name = "VAR")]
        key_env: Option<String>,
    },
    /// List the models, and this month's allowance
    List,
    Remove {
        name: String,
    },
    /// Choose the models that are used where none is named
    Use {
        /// For drafting, writing tests and chat [default: the first]
        name: Option<String>,
        /// With these set, a new app's AI draft is tested by itself [default: two, from different makers]
        #[arg(long, value_name = "NAME", num_args = 0..)]
        for_tests: Option<Vec<String>>,
    },
    /// Cap the work in each UTC month. Each takes a number, or none
    Allowance {
        #[arg(long, value_name = "N", value_parser = cap)]
        drafts: Option<Cap>,
        #[arg(long, value_name = "N", value_parser = cap)]
        test_runs: Option<Cap>,
        #[arg(long, value_name = "N", value_parser = cap)]
        written_sets: Option<Cap>,
        /// Saved tests for one app; none means 40
        #[arg(long, value_name = "N", value_parser = cap)]
        tests_per_app: Option<Cap>,
    },
}

#[derive(Clone, Copy)]
pub struct Cap(pub Option<u32>);

fn cap(text: &str) -> Result<Cap, &'static str> {
    if text == "none" {
        Ok(Cap(None))
    } else {
        text.parse()
            .map(|cap| Cap(Some(cap)))
            .map_err(|_| "give a number, or none")
    }
}

fn share(text: &str) -> Result<f64, &'static str> {
    let number = text
        .trim_end_matches('%')
        .parse::<f64>()
        .ok()
        .filter(|number| (0.0..=100.0).contains(number));
    number
        .map(|number| {
            if number > 1.0 || text.ends_with('%') {
                number / 100.0
            } else {
                number
            }
        })
        .ok_or("give a share, such as 0.9 or 90%")
}
