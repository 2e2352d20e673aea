//! The command line, and the wiring of the other crates.

mod cli;
mod commands;
mod demo;
mod desk;
mod listen;
mod print;
mod prompt;
mod server;

use std::process::ExitCode;

use clap::Parser;
use tracing::Level;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Checking a value 128 levels deep against a recursive schema takes more than the usual stack.
const STACK_BYTES: usize = 8 << 20;

fn main() -> ExitCode {
    let cli = cli::Cli::parse();
    // The libraries' own logs hold URLs and arguments, so they stay off.
    let ours = Targets::new().with_target("footbridge", Level::INFO);
    tracing_subscriber::registry()
        .with(tracing_subscriber::fmt::layer().with_writer(std::io::stderr).with_target(false))
        .with(ours)
        .init();
    let runtime =
        tokio::runtime::Builder::new_multi_thread().enable_all().thread_stack_size(STACK_BYTES).build();
    let outcome = runtime.map_err(anyhow::Error::from).and_then(|runtime| {
        let outcome = runtime.block_on(Box::pin(commands::run(cli)));
        // A read of standard input cannot be interrupted, so it is not waited for.
        runtime.shutdown_background();
        outcome
    });
    outcome.unwrap_or_else(|error| {
        eprintln!("error: {}", print::harmless(&format!("{error:#}")));
        ExitCode::from(2)
    })
}
