//! The commands for agents.

use clap::{Args, Subcommand};
use footbridge_app::{Decision, Guarded};

use super::options::choice;

const TIGHTER: &str = "Policy, which holds only where it is stricter than an app's own";

#[derive(Subcommand)]
pub enum AgentCommand {
    /// Make an agent, which is served at /mcp/agents/NAME
    Add(NewAgent),
    /// List the agents
    List,
    /// Remove an agent with its tokens. Its apps, and conversations with it, stay
    Remove { name: String },
}

#[derive(Args)]
pub struct NewAgent {
    pub name: String,
    /// A published app, or APP:ACTION,ACTION for only some of its actions
    #[arg(long, value_name = "APP", required = true, num_args = 1..)]
    pub app: Vec<String>,
    /// It acts for no person. Make its tokens with token create NAME
    #[arg(long)]
    pub service: bool,
    /// What clients and the chat's model are told
    #[arg(
        long,
        value_name = "TEXT",
        default_value = "",
        hide_default_value = true
    )]
    pub instructions: String,
    /// For chat [default: the usual one]
    #[arg(long, value_name = "NAME")]
    pub model: Option<String>,
    /// Replace an agent that exists, and keep its tokens and its policy
    #[arg(long)]
    pub replace: bool,
    #[arg(long, value_name = "POLICY", help_heading = TIGHTER)]
    #[arg(value_parser = choice::<Decision>(["allow", "ask", "block"]))]
    pub write: Option<Decision>,
    #[arg(long, value_name = "POLICY", help_heading = TIGHTER)]
    #[arg(value_parser = choice::<Guarded>(["ask", "block"]))]
    pub confirm: Option<Guarded>,
    #[arg(long, value_name = "POLICY", help_heading = TIGHTER)]
    #[arg(value_parser = choice::<Guarded>(["ask", "block"]))]
    pub delete: Option<Guarded>,
}
