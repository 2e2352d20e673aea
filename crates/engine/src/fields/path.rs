//! Follows a dotted path through an answer.

use footbridge_api::Json;
use footbridge_api::json::Member;

/// What is left of `path` below the field `name`: empty where the path ends there.
pub(crate) fn below<'p>(path: &'p str, name: &str) -> Option<&'p str> {
    let rest = path.strip_prefix(name).or_else(|| path.strip_prefix('*'))?;
    if rest.is_empty() {
        Some(rest)
    } else {
        rest.strip_prefix('.')
    }
}

/// Whether a dotted path leads to a field anywhere in the value.
pub(crate) fn exists(value: &Json<'_>, path: &str) -> bool {
    let leads = |(name, member): &Member<'_>| {
        below(path, name).is_some_and(|rest| rest.is_empty() || exists(member, rest))
    };
    value.members().iter().any(leads) || value.items().iter().any(|item| exists(item, path))
}

/// The value at a dotted path through objects; the empty path is the value itself.
pub(crate) fn at<'v, 'j>(value: &'v Json<'j>, path: &str) -> Option<&'v Json<'j>> {
    if path.is_empty() {
        return Some(value);
    }
    value
        .members()
        .iter()
        .find_map(|(name, member)| at(member, below(path, name)?))
}

/// Removes the value at a dotted path, and any object that this leaves empty.
pub(crate) fn take<'j>(value: &mut Json<'j>, path: &str) -> Option<Json<'j>> {
    if path.is_empty() {
        return Some(std::mem::replace(value, Json::Object(Vec::new())));
    }
    let Json::Object(members) = value else {
        return None;
    };
    let (place, taken) = members
        .iter_mut()
        .enumerate()
        .find_map(|(place, (name, member))| Some((place, take(member, below(path, name)?)?)))?;
    if members
        .get(place)
        .is_some_and(|(_, left)| left.members().is_empty())
    {
        members.remove(place);
    }
    Some(taken)
}

pub(crate) fn at_mut<'v, 'j>(value: &'v mut Json<'j>, path: &str) -> Option<&'v mut Json<'j>> {
    match value {
        _ if path.is_empty() => Some(value),
        Json::Object(members) => members
            .iter_mut()
            .find_map(|(name, member)| at_mut(member, below(path, name)?)),
        _ => None,
    }
}
