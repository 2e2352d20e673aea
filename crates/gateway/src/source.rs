//! Reads a source, and the other files that it may refer to.

use std::fmt;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::time::{Duration, Instant};

use footbridge_api::Api;
use footbridge_egress::{Destination, Grants, Limits, Outgoing, Reply, origin_of};
use footbridge_import::{Loader, MAX_SOURCE_BYTES, NoOtherFiles};
use url::Url;

use crate::Error;

/// For a link and every file that it refers to, together.
const FETCH_TIME: Duration = Duration::from_secs(60);

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Source {
    File(PathBuf),
    Link(Url),
    StandardInput,
    /// Bytes that are at hand, with a name for messages.
    Given(String, bytes::Bytes),
}

impl FromStr for Source {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let is_link =
            ["http://", "https://"].iter().any(|scheme| text.to_ascii_lowercase().starts_with(scheme));
        match text {
            "-" => Ok(Self::StandardInput),
            _ if is_link => {
                Url::parse(text).map(Self::Link).map_err(|error| format!("it is not a valid link: {error}"))
            }
            _ => Ok(Self::File(text.into())),
        }
    }
}

impl fmt::Display for Source {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::File(path) => path.display().fmt(formatter),
            // The rest of a link can hold a key.
            Self::Link(url) => write!(formatter, "{}{}", origin_of(url), url.path()),
            Self::StandardInput => formatter.write_str("standard input"),
            Self::Given(name, _) => formatter.write_str(name),
        }
    }
}

impl Source {
    /// A file may refer to others under `root`, which is its own folder unless given.
    pub async fn load(&self, grants: &Grants, root: Option<&Path>) -> Result<Api, Error> {
        let (source, grants, root) = (self.clone(), grants.clone(), root.map(Path::to_owned));
        let runtime = tokio::runtime::Handle::current();
        let reading = tokio::task::spawn_blocking(move || source.read(&grants, root, runtime));
        reading.await.map_err(|error| self.unreadable(error))?
    }

    /// The bytes alone, for a file that refers to no others.
    pub async fn bytes(&self, grants: &Grants) -> Result<Vec<u8>, Error> {
        let (source, grants, runtime) = (self.clone(), grants.clone(), tokio::runtime::Handle::current());
        let reading = tokio::task::spawn_blocking(move || match &source {
            Self::Given(_, bytes) => Ok(bytes.to_vec()),
            Self::StandardInput => read_to_limit(std::io::stdin().lock()).map_err(|error| error.to_string()),
            Self::File(path) => {
                std::fs::File::open(path).and_then(read_to_limit).map_err(|error| error.to_string())
            }
            Self::Link(url) => Site::open(url, &grants, runtime).map(|(.., bytes)| bytes),
        });
        reading.await.map_err(|error| self.unreadable(error))?.map_err(|cause| self.unreadable(cause))
    }

    fn read(
        &self,
        grants: &Grants,
        root: Option<PathBuf>,
        runtime: tokio::runtime::Handle,
    ) -> Result<Api, Error> {
        let imported = match self {
            Self::Given(_, bytes) => footbridge_import::import(bytes, None, &NoOtherFiles),
            Self::StandardInput => {
                let bytes = read_to_limit(std::io::stdin().lock()).map_err(|error| self.unreadable(error))?;
                footbridge_import::import(&bytes, None, &NoOtherFiles)
            }
            Self::File(path) => {
                let bytes = std::fs::File::open(path)
                    .and_then(read_to_limit)
                    .map_err(|error| self.unreadable(error))?;
                // A pipe, as from a shell's process substitution, has no folder.
                let real = path.canonicalize().ok();
                let folder = root
                    .or_else(|| Some(real.as_ref()?.parent()?.to_owned()))
                    .and_then(|folder| folder.canonicalize().ok());
                match real.and_then(|real| Url::from_file_path(real).ok()).zip(folder) {
                    Some((location, folder)) => {
                        footbridge_import::import(&bytes, Some(&location), &FileTree(folder))
                    }
                    None => footbridge_import::import(&bytes, None, &NoOtherFiles),
                }
            }
            Self::Link(url) => {
                let (site, location, bytes) =
                    Site::open(url, grants, runtime).map_err(|cause| self.unreadable(cause))?;
                footbridge_import::import(&bytes, Some(&location), &site)
            }
        };
        imported.map_err(|cause| Error::Import { source_name: self.to_string(), cause })
    }

    fn unreadable(&self, cause: impl ToString) -> Error {
        Error::Unreadable { source_name: self.to_string(), cause: cause.to_string() }
    }
}

/// One byte more than the limit is enough for the importer to refuse it.
fn read_to_limit(from: impl Read) -> std::io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    from.take(MAX_SOURCE_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}

struct FileTree(PathBuf);

impl Loader for FileTree {
    fn load(&self, location: &Url) -> Result<Vec<u8>, String> {
        let path = location.to_file_path().ok().filter(|_| location.scheme() == "file");
        let path = path.ok_or("a file can refer only to other files")?;
        let outside = || "it is outside the source's folder; --source-root DIR names a wider one".to_owned();
        // Whether a file outside the folder exists is not the source's to learn.
        let real = path
            .canonicalize()
            .map_err(|error| if path.starts_with(&self.0) { error.to_string() } else { outside() })?;
        match real.strip_prefix(&self.0) {
            Err(_) => Err(outside()),
            Ok(inside) if inside.iter().any(|part| part.as_encoded_bytes().starts_with(b".")) => {
                Err("it is a hidden file".into())
            }
            Ok(_) if !real.is_file() => Err("it is not a regular file".into()),
            Ok(_) => std::fs::File::open(real).and_then(read_to_limit).map_err(|error| error.to_string()),
        }
    }
}

/// The origin that a source came from.
struct Site {
    origin: url::Origin,
    destination: Destination,
    deadline: Instant,
    runtime: tokio::runtime::Handle,
}

impl Site {
    /// Follows one redirect, which the guard lets lead only to a public address or a granted one.
    fn open(
        url: &Url,
        grants: &Grants,
        runtime: tokio::runtime::Handle,
    ) -> Result<(Self, Url, Vec<u8>), String> {
        let deadline = Instant::now() + FETCH_TIME;
        let site = |url: &Url| {
            let destination = Destination::new(url, grants).map_err(|refused| refused.to_string())?;
            Ok::<_, String>(Self { origin: url.origin(), destination, deadline, runtime: runtime.clone() })
        };
        let first = site(url)?;
        let reply = first.get(url)?;
        let moved = reply.headers.get(http::header::LOCATION).filter(|_| reply.status.is_redirection());
        match moved.and_then(|moved| url.join(moved.to_str().ok()?).ok()) {
            Some(moved) => {
                let second = site(&moved).map_err(|why| format!("it redirects, and {why}"))?;
                let bytes = second.load(&moved)?;
                Ok((second, moved, bytes))
            }
            None => Ok((first, url.clone(), body(reply)?)),
        }
    }

    fn get(&self, url: &Url) -> Result<Reply, String> {
        let time = self
            .deadline
            .checked_duration_since(Instant::now())
            .ok_or("the source's files took more than 60 s to fetch")?;
        let limits = Limits { time, bytes: MAX_SOURCE_BYTES };
        self.runtime
            .block_on(self.destination.send(Outgoing::get(url.clone()), limits))
            .map_err(|error| error.to_string())
    }
}

fn body(reply: Reply) -> Result<Vec<u8>, String> {
    match reply.status {
        status if status.is_success() => Ok(reply.body.into()),
        status if status.is_redirection() => {
            Err(format!("the server answered {status}; give the link that it redirects to"))
        }
        status => Err(format!("the server answered {status}")),
    }
}

impl Loader for Site {
    fn load(&self, location: &Url) -> Result<Vec<u8>, String> {
        if location.origin() != self.origin {
            return Err("it is not on the source's own origin".into());
        }
        body(self.get(location)?)
    }
}
