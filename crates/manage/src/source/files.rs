//! Reading a source from the disk, and the files in its folder that it refers to.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use footbridge_error::{Cause, Remedy, Result};
use footbridge_import::{Loader, MAX_SOURCE_BYTES};
use url::Url;

/// One byte more than the limit is enough for the importer to refuse a source.
const MOST_BYTES_READ: u64 = MAX_SOURCE_BYTES as u64 + 1;

pub(super) fn read_standard_input() -> io::Result<Vec<u8>> {
    read_to_limit(io::stdin().lock(), 0)
}

pub(super) fn read_file(path: &Path) -> io::Result<Vec<u8>> {
    let file = File::open(path)?;
    read_to_limit(&file, file.metadata()?.len())
}

fn read_to_limit(from: impl Read, expected_bytes: u64) -> io::Result<Vec<u8>> {
    // The spare byte lets the end be noticed without growing the buffer.
    let capacity = expected_bytes.saturating_add(1).min(MOST_BYTES_READ);
    let mut bytes = Vec::with_capacity(capacity as usize);
    from.take(MOST_BYTES_READ).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// Why a source may not have a file that it refers to.
#[derive(Debug, thiserror::Error)]
enum ReferenceError {
    #[error("a file can refer only to other files")]
    NotAFile,
    #[error("it is outside the source's folder")]
    Outside,
    #[error("it is a hidden file")]
    Hidden,
    #[error("it is not a regular file")]
    Irregular,
    #[error(transparent)]
    Unreadable(#[from] io::Error),
}

impl Cause for ReferenceError {
    fn remedy(&self) -> Option<Remedy> {
        matches!(self, Self::Outside).then_some(Remedy::WidenSourceRoot)
    }
}

/// A source's file, and the folder within which it may refer to others.
pub(super) struct FileTree {
    pub source: Url,
    folder: PathBuf,
}

impl FileTree {
    /// The folder is the file's own, unless `root` is given. A pipe, as from a shell's process
    /// substitution, has none.
    pub fn around(file: &Path, root: Option<&Path>) -> Option<Self> {
        let file = file.canonicalize().ok()?;
        let folder = root.or(file.parent())?.canonicalize().ok()?;
        let source = Url::from_file_path(file).ok()?;
        Some(Self { source, folder })
    }

    fn read(&self, location: &Url) -> Result<Vec<u8>, ReferenceError> {
        let path = match location.to_file_path() {
            Ok(path) if location.scheme() == "file" => path,
            _ => return Err(ReferenceError::NotAFile),
        };
        let real_path = match path.canonicalize() {
            Ok(real_path) => real_path,
            Err(error) if path.starts_with(&self.folder) => return Err(error.into()),
            // Whether a file outside the folder exists is not the source's to learn.
            Err(_) => return Err(ReferenceError::Outside),
        };
        let Ok(inside) = real_path.strip_prefix(&self.folder) else {
            return Err(ReferenceError::Outside);
        };
        if inside
            .iter()
            .any(|part| part.as_encoded_bytes().starts_with(b"."))
        {
            return Err(ReferenceError::Hidden);
        }
        if !real_path.is_file() {
            return Err(ReferenceError::Irregular);
        }
        Ok(read_file(&real_path)?)
    }
}

impl Loader for FileTree {
    fn load(&self, location: &Url) -> Result<Vec<u8>> {
        Ok(self.read(location)?)
    }
}
