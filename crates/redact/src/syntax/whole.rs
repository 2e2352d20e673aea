//! Chooses the reader for a whole text.

use super::node::Node;
use super::source::{IsSuspect, Source};
use super::{lines, yaml};

pub(crate) fn read<'t>(source: Source<'t>, is_suspect: IsSuspect<'_>) -> Node<'t> {
    let as_yaml = if source.is_table {
        None
    } else {
        yaml::read(source.text)
    };
    as_yaml.unwrap_or_else(|| lines::read(source, is_suspect))
}
