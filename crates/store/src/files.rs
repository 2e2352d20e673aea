//! Notices when an SQLite database's files are deleted or replaced.
//!
//! SQLite does not: it goes on with the files that it has open, and what it writes there is lost.

use std::fs::Metadata;
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use crate::{Fault, Result, StoreError};

/// What SQLite adds to a database's name for its write-ahead log, and for the index of that log.
const JOURNAL_SUFFIXES: [&str; 2] = ["-wal", "-shm"];
/// A disk with less room than this cannot be relied on to take the record of one more call.
const NEEDED_ROOM: usize = 64 << 10;

/// A file's device and inode. No other file gets them while this one is open.
type Identity = (u64, u64);

/// The sizes and modification times of a database's files, which show whether one is still being copied.
pub(crate) type Stamps = Vec<Option<(u64, SystemTime)>>;

/// The files as they were when the database was opened.
pub(crate) struct Files {
    path: PathBuf,
    database: Option<Identity>,
    journals: [(PathBuf, Option<Identity>); 2],
}

#[cfg(unix)]
fn identity(file: &Metadata) -> Identity {
    use std::os::unix::fs::MetadataExt;
    (file.dev(), file.ino())
}

/// Other systems do not let an open file be deleted or replaced.
#[cfg(not(unix))]
fn identity(_: &Metadata) -> Identity {
    (0, 0)
}

fn identity_at(path: &Path) -> Option<Identity> {
    path.metadata().ok().as_ref().map(identity)
}

impl Files {
    /// The caller holds a connection that has read from the database, which keeps the journals in being.
    pub fn at(path: &Path) -> Result<Self> {
        // The journals lie beside the file that a symbolic link leads to.
        let path = path
            .canonicalize()
            .map_err(|cause| StoreError::file(path, cause))?;
        let journals = JOURNAL_SUFFIXES.map(|suffix| {
            let mut name = path.clone().into_os_string();
            name.push(suffix);
            let journal = PathBuf::from(name);
            let found = identity_at(&journal);
            (journal, found)
        });
        Ok(Self {
            database: identity_at(&path),
            journals,
            path,
        })
    }

    /// What has happened to the files, if anything has.
    pub fn fault(&self) -> Option<Fault> {
        let Some(found) = identity_at(&self.path) else {
            return Some(Fault::Deleted);
        };
        if Some(found) != self.database {
            return Some(Fault::Replaced);
        }
        let is_whole = self
            .journals
            .iter()
            .all(|(path, opened)| identity_at(path) == *opened);
        (!is_whole).then_some(Fault::JournalDeleted)
    }

    /// Whether one of the opened journals is still in its place. SQLite would apply it to any
    /// database that is put there, and so corrupt that.
    pub fn has_journal_in_place(&self) -> bool {
        self.journals
            .iter()
            .any(|(path, opened)| opened.is_some() && identity_at(path) == *opened)
    }

    pub fn stamps(&self) -> Stamps {
        let stamp = |path: &PathBuf| {
            let file = path.metadata().ok()?;
            Some((file.len(), file.modified().ok()?))
        };
        let journals = self.journals.iter().map(|(path, _)| path);
        [&self.path]
            .into_iter()
            .chain(journals)
            .map(stamp)
            .collect()
    }

    /// A small write to the database proves little, since SQLite reuses its journal's space. So this
    /// asks for new space, in a nameless file that is gone before the system writes it out.
    pub fn check_room(&self) -> Result<()> {
        let folder = self.path.parent().unwrap_or(Path::new("."));
        let written = tempfile::tempfile_in(folder)
            .and_then(|mut file| file.write_all(&vec![0; NEEDED_ROOM]));
        match written.map_err(|error| error.kind()) {
            Err(ErrorKind::StorageFull | ErrorKind::QuotaExceeded | ErrorKind::FileTooLarge) => {
                Err(Fault::DiskFull.into())
            }
            Err(ErrorKind::ReadOnlyFilesystem) => Err(Fault::ReadOnly.into()),
            // Any other failure, such as too many open files, says nothing about the database.
            _ => Ok(()),
        }
    }
}
