//! What is read from the person at the terminal.

use std::io::{IsTerminal, Read};

use anyhow::{Context, ensure};

use crate::print;

/// Larger than any key, and small enough to hold.
const MAX_SECRET_BYTES: u64 = 64 << 10;

pub fn is_possible() -> bool {
    std::io::stdin().is_terminal()
}

/// `None` where the input has ended.
fn answer(question: &str, choices: &str) -> anyhow::Result<Option<String>> {
    eprint!("{} {choices} ", print::harmless(question));
    let mut answer = String::new();
    Ok((std::io::stdin().read_line(&mut answer)? > 0).then(|| answer.trim().to_lowercase()))
}

pub fn agrees(question: &str) -> anyhow::Result<bool> {
    Ok(matches!(
        answer(question, "[y/N]")?.as_deref(),
        Some("y" | "yes")
    ))
}

/// For an offer that is ticked already.
pub fn accepts(offer: &str) -> anyhow::Result<bool> {
    Ok(matches!(
        answer(offer, "[Y/n]")?.as_deref(),
        Some("" | "y" | "yes")
    ))
}

/// For a step that cannot be undone.
pub fn confirm(what: &str, is_given: bool) -> anyhow::Result<()> {
    ensure!(
        is_given || is_possible(),
        "this would {what}. Confirm it with --yes"
    );
    ensure!(
        is_given || agrees(&format!("This will {what}. Go on?"))?,
        "nothing was changed"
    );
    Ok(())
}

/// From a pipe, or typed without being shown.
pub fn secret(what: &str) -> anyhow::Result<String> {
    if is_possible() {
        return Ok(rpassword::prompt_password(format!("{what}: "))?);
    }
    let mut bytes = Vec::new();
    std::io::stdin()
        .take(MAX_SECRET_BYTES + 1)
        .read_to_end(&mut bytes)?;
    ensure!(
        bytes.len() as u64 <= MAX_SECRET_BYTES,
        "the secret is larger than the limit of 64 KB"
    );
    let (text, _, is_malformed) = encoding_rs::UTF_8.decode(&bytes);
    Some(text.trim().to_owned())
        .filter(|_| !is_malformed)
        .context("the secret is not UTF-8 text")
}
