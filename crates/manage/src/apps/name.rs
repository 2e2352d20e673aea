//! The short name of an app or an agent, which is part of its address.

use footbridge_error::Cause;

const MAX_NAME_LENGTH: usize = 40;
/// Agents' addresses start with `/mcp/agents/`, so no app may have that one.
const RESERVED_NAME: &str = "agents";

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum NameError {
    #[error("the name {RESERVED_NAME} is reserved")]
    Reserved,
    #[error(
        "{0:?} cannot be an app's or agent's name: use 1 to {MAX_NAME_LENGTH} lower-case letters, \
         digits, - and _, and start with a letter or digit"
    )]
    Malformed(String),
}

impl Cause for NameError {}

pub fn check_name(name: &str) -> Result<(), NameError> {
    if name == RESERVED_NAME {
        return Err(NameError::Reserved);
    }
    let may_start = |letter: char| letter.is_ascii_lowercase() || letter.is_ascii_digit();
    let may_follow = |letter: char| may_start(letter) || matches!(letter, '-' | '_');
    if name.len() > MAX_NAME_LENGTH || !name.starts_with(may_start) || !name.chars().all(may_follow)
    {
        return Err(NameError::Malformed(name.to_owned()));
    }
    Ok(())
}
