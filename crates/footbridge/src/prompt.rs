//! What is read from the person at the terminal.

use std::io::{IsTerminal, Read};

use anyhow::ensure;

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
    if std::io::stdin().read_line(&mut answer)? == 0 {
        return Ok(None);
    }
    Ok(Some(answer.trim().to_lowercase()))
}

/// Asks a question whose usual answer is no.
pub fn agrees(question: &str) -> anyhow::Result<bool> {
    let answer = answer(question, "[y/N]")?;
    Ok(matches!(answer.as_deref(), Some("y" | "yes")))
}

/// Makes an offer whose usual answer is yes.
pub fn accepts(offer: &str) -> anyhow::Result<bool> {
    let answer = answer(offer, "[Y/n]")?;
    Ok(matches!(answer.as_deref(), Some("" | "y" | "yes")))
}

/// Fails unless the person confirms a step that cannot be undone, or has done so with `--yes`.
pub fn confirm(what: &str, is_given: bool) -> anyhow::Result<()> {
    if is_given {
        return Ok(());
    }
    ensure!(is_possible(), "this would {what}. Confirm it with --yes");
    let is_confirmed = agrees(&format!("This will {what}. Go on?"))?;
    ensure!(is_confirmed, "nothing was changed");
    Ok(())
}

/// Reads a secret from a pipe, or typed without being shown.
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
    let Ok(text) = footbridge_import::text::decode(&bytes).exact() else {
        anyhow::bail!("the secret is not UTF-8 text");
    };
    Ok(text.trim().to_owned())
}
