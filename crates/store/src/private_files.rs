//! Folders and files that only their owner can read.

use std::path::Path;

use crate::{Result, StoreError};

pub(crate) fn make_private_folder(folder: &Path) -> Result<()> {
    let mut builder = std::fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder
        .recursive(true)
        .create(folder)
        .map_err(|cause| StoreError::file(folder, cause))
}

/// Makes an empty file, unless one is there already.
pub(crate) fn make_private_file(path: &Path) -> Result<()> {
    let mut options = std::fs::File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    match options.write(true).create_new(true).open(path) {
        Err(cause) if !path.exists() => Err(StoreError::file(path, cause)),
        _ => Ok(()),
    }
}
