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

/// The sizes and modification times of a database's files, which show whether one is still being
/// copied.
pub(crate) type Stamps = Vec<Option<(u64, SystemTime)>>;

/// The files as they were when the database was opened.
pub(crate) struct Files {
    path: PathBuf,
    database: Option<Identity>,
    journals: [Journal; 2],
}

struct Journal {
    path: PathBuf,
    /// The file that was at `path` when the database was opened.
    opened: Option<Identity>,
}

impl Journal {
    fn beside(database: &Path, suffix: &str) -> Self {
        let mut name = database.as_os_str().to_owned();
        name.push(suffix);
        let path = PathBuf::from(name);
        Self {
            opened: identity_at(&path),
            path,
        }
    }

    fn is_unchanged(&self) -> bool {
        identity_at(&self.path) == self.opened
    }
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
    /// The caller holds a connection that has read from the database, which keeps the journals in
    /// being.
    pub fn at(path: &Path) -> Result<Self> {
        // The journals lie beside the file that a symbolic link leads to.
        let path = path
            .canonicalize()
            .map_err(|cause| StoreError::file(path, cause))?;
        let journals = JOURNAL_SUFFIXES.map(|suffix| Journal::beside(&path, suffix));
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
        if !self.journals.iter().all(Journal::is_unchanged) {
            return Some(Fault::JournalDeleted);
        }
        None
    }

    /// Whether one of the opened journals is still in its place. SQLite would apply it to any
    /// database that is put there, and so corrupt that.
    pub fn has_journal_in_place(&self) -> bool {
        self.journals
            .iter()
            .any(|journal| journal.opened.is_some() && journal.is_unchanged())
    }

    pub fn stamps(&self) -> Stamps {
        let stamp = |path: &PathBuf| {
            let file = path.metadata().ok()?;
            Some((file.len(), file.modified().ok()?))
        };
        let mut stamps = vec![stamp(&self.path)];
        for journal in &self.journals {
            stamps.push(stamp(&journal.path));
        }
        stamps
    }

    /// A small write to the database proves little, since SQLite reuses its journal's space. So
    /// this asks for new space, in a nameless file that is gone before the system writes it out.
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
