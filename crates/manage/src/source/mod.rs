//! Reads a source, and the other files that it may refer to.

mod discover;
mod web;

use std::fmt;
use std::io::Read;
use std::path::PathBuf;
use std::str::FromStr;

use footbridge_api::Api;
use footbridge_egress::Grants;
use footbridge_import::{Hints, Loader, MAX_SOURCE_BYTES, NoOtherFiles};
use url::Url;

use crate::Error;
use web::Web;
pub(crate) use web::shown;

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
        let is_link = ["http://", "https://"]
            .iter()
            .any(|scheme| text.to_ascii_lowercase().starts_with(scheme));
        match text {
            "-" => Ok(Self::StandardInput),
            _ if is_link => Url::parse(text)
                .map(Self::Link)
                .map_err(|error| format!("it is not a valid link: {error}")),
            _ => Ok(Self::File(text.into())),
        }
    }
}

impl fmt::Display for Source {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::File(path) => path.display().fmt(formatter),
            Self::Link(url) => formatter.write_str(&shown(url)),
            Self::StandardInput => formatter.write_str("standard input"),
            Self::Given(name, _) => formatter.write_str(name),
        }
    }
}

/// How to read a source.
#[derive(Debug, Clone, Default)]
pub struct Reading {
    pub grants: Grants,
    /// A file may refer to others under this folder, which is its own unless given.
    pub root: Option<PathBuf>,
    pub hints: Hints,
}

pub struct Loaded {
    pub api: Api,
    /// For a link: where the description itself was found.
    pub link: Option<Url>,
}

impl Source {
    pub async fn load(&self, reading: &Reading) -> Result<Loaded, Error> {
        let (reading, runtime) = (reading.clone(), tokio::runtime::Handle::current());
        self.off_the_runtime(move |source| source.read(&reading, runtime))
            .await
    }

    /// The bytes alone, for a file that refers to no others.
    pub async fn bytes(&self, grants: &Grants) -> Result<Vec<u8>, Error> {
        let web = Web::new(grants, tokio::runtime::Handle::current());
        self.off_the_runtime(move |source| source.own_bytes(&web))
            .await
    }

    async fn off_the_runtime<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Self) -> Result<T, Error> + Send + 'static,
    ) -> Result<T, Error> {
        let source = self.clone();
        tokio::task::spawn_blocking(move || work(&source))
            .await
            .map_err(|error| self.unreadable(error))?
    }

    fn own_bytes(&self, web: &Web) -> Result<Vec<u8>, Error> {
        match self {
            Self::Given(_, bytes) => Ok(bytes.to_vec()),
            Self::StandardInput => {
                read_to_limit(std::io::stdin().lock(), 0).map_err(|error| self.unreadable(error))
            }
            Self::File(path) => std::fs::File::open(path)
                .and_then(read_file)
                .map_err(|error| self.unreadable(error)),
            Self::Link(url) => web
                .fetch(url)
                .map(|page| page.reply.body.into())
                .map_err(|cause| self.unreadable(cause)),
        }
    }

    fn read(
        &self,
        Reading {
            grants,
            root,
            hints,
        }: &Reading,
        runtime: tokio::runtime::Handle,
    ) -> Result<Loaded, Error> {
        let web = Web::new(grants, runtime);
        let failed = |cause| Error::Import {
            source_name: self.to_string(),
            cause,
        };
        if let Self::Link(url) = self {
            let found = discover::description(&web, url).map_err(|cause| self.unreadable(cause))?;
            let site = web::Site {
                web: &web,
                origin: found.url.origin(),
            };
            let api = footbridge_import::import(&found.bytes, Some(&found.url), &site, hints)
                .map_err(failed)?;
            return Ok(Loaded {
                api,
                link: Some(found.link),
            });
        }
        let bytes = self.own_bytes(&web)?;
        // A pipe, as from a shell's process substitution, has no folder.
        let real = if let Self::File(path) = self {
            path.canonicalize().ok()
        } else {
            None
        };
        let folder = root
            .clone()
            .or_else(|| Some(real.as_ref()?.parent()?.to_owned()))
            .and_then(|folder| folder.canonicalize().ok());
        let api = match real
            .and_then(|real| Url::from_file_path(real).ok())
            .zip(folder)
        {
            Some((location, folder)) => {
                footbridge_import::import(&bytes, Some(&location), &FileTree(folder), hints)
            }
            None => footbridge_import::import(&bytes, None, &NoOtherFiles, hints),
        };
        Ok(Loaded {
            api: api.map_err(failed)?,
            link: None,
        })
    }

    fn unreadable(&self, cause: impl ToString) -> Error {
        Error::Unreadable {
            source_name: self.to_string(),
            cause: cause.to_string(),
        }
    }
}

/// One byte more than the limit is enough for the importer to refuse it.
fn read_to_limit(from: impl Read, expected: u64) -> std::io::Result<Vec<u8>> {
    let mut bytes = Vec::with_capacity(expected.min(MAX_SOURCE_BYTES as u64) as usize + 1);
    from.take(MAX_SOURCE_BYTES as u64 + 1)
        .read_to_end(&mut bytes)?;
    Ok(bytes)
}

fn read_file(file: std::fs::File) -> std::io::Result<Vec<u8>> {
    read_to_limit(&file, file.metadata()?.len())
}

struct FileTree(PathBuf);

impl Loader for FileTree {
    fn load(&self, location: &Url) -> Result<Vec<u8>, String> {
        let path = location
            .to_file_path()
            .ok()
            .filter(|_| location.scheme() == "file");
        let path = path.ok_or("a file can refer only to other files")?;
        let outside =
            || "it is outside the source's folder; --source-root DIR names a wider one".to_owned();
        // Whether a file outside the folder exists is not the source's to learn.
        let real = path.canonicalize().map_err(|error| {
            if path.starts_with(&self.0) {
                error.to_string()
            } else {
                outside()
            }
        })?;
        match real.strip_prefix(&self.0) {
            Err(_) => Err(outside()),
            Ok(inside)
                if inside
                    .iter()
                    .any(|part| part.as_encoded_bytes().starts_with(b".")) =>
            {
                Err("it is a hidden file".into())
            }
            Ok(_) if !real.is_file() => Err("it is not a regular file".into()),
            Ok(_) => std::fs::File::open(real)
                .and_then(read_file)
                .map_err(|error| error.to_string()),
        }
    }
}

pub fn yaml_as_json(yaml: &str) -> Result<String, Error> {
    let failed = |cause| Error::Import {
        source_name: "the sample".into(),
        cause,
    };
    let file = footbridge_import::yaml_file::YamlFile::decode(yaml.as_bytes()).map_err(failed)?;
    Ok(file.tree().map_err(failed)?.to_indented())
}
