//! A source as a person names it, and the way from there to an `Api`.

use std::fmt;
use std::path::PathBuf;
use std::str::FromStr;

use footbridge_api::Api;
use footbridge_app::App;
use footbridge_egress::Grants;
use footbridge_error::Result;
use footbridge_import::yaml_file::YamlFile;
use footbridge_import::{Hints, ImportError, NoOtherFiles, import};
use url::Url;

use super::discover::find_description;
use super::error::{FetchError, SourceError};
use super::files::{FileTree, read_file, read_standard_input};
use super::web::{Site, Web, shown};

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Source {
    File(PathBuf),
    Link(Url),
    StandardInput,
    /// Bytes that are at hand, with a name for messages.
    Given(String, bytes::Bytes),
}

impl FromStr for Source {
    type Err = SourceError;

    fn from_str(text: &str) -> Result<Self, SourceError> {
        if text == "-" {
            return Ok(Self::StandardInput);
        }
        let lower_case = text.to_ascii_lowercase();
        if lower_case.starts_with("http://") || lower_case.starts_with("https://") {
            return text
                .parse()
                .map(Self::Link)
                .map_err(SourceError::InvalidLink);
        }
        Ok(Self::File(text.into()))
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
    pub async fn load(&self, reading: &Reading) -> Result<Loaded> {
        let web = Web::new(&reading.grants);
        let reading = reading.clone();
        self.off_the_runtime(move |source| source.read(&reading, &web))
            .await
    }

    /// The rules' draft of the source, and the link at which its description was found.
    pub(crate) async fn draft(&self, reading: &Reading) -> Result<(App, Option<Url>)> {
        let Loaded { api, link } = self.load(reading).await?;
        let app = self
            .off_the_runtime(|_| Ok(footbridge_authoring::draft(api)))
            .await?;
        Ok((app, link))
    }

    /// The bytes alone, for a file that refers to no others.
    pub async fn bytes(&self, grants: &Grants) -> Result<Vec<u8>> {
        let web = Web::new(grants);
        self.off_the_runtime(move |source| source.own_bytes(&web))
            .await
    }

    /// Reading blocks, and a large source takes long enough to hold up calls.
    async fn off_the_runtime<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Self) -> Result<T, SourceError> + Send + 'static,
    ) -> Result<T> {
        let source = self.clone();
        let working = tokio::task::spawn_blocking(move || work(&source));
        let outcome = working
            .await
            .map_err(|error| self.unreadable(error.into()))?;
        Ok(outcome?)
    }

    fn own_bytes(&self, web: &Web) -> Result<Vec<u8>, SourceError> {
        match self {
            Self::Given(_, bytes) => Ok(bytes.to_vec()),
            Self::StandardInput => read_standard_input().map_err(|error| self.unreadable(error)),
            Self::File(path) => read_file(path).map_err(|error| self.unreadable(error)),
            Self::Link(url) => {
                let page = web.fetch(url).map_err(|error| self.unfetchable(error))?;
                Ok(page.reply.body.into())
            }
        }
    }

    fn read(&self, reading: &Reading, web: &Web) -> Result<Loaded, SourceError> {
        if let Self::Link(url) = self {
            return self.read_link(url, &reading.hints, web);
        }
        let bytes = self.own_bytes(web)?;
        let tree = match self {
            Self::File(path) => FileTree::around(path, reading.root.as_deref()),
            _ => None,
        };
        let imported = match &tree {
            Some(tree) => import(&bytes, Some(&tree.source), tree, &reading.hints),
            None => import(&bytes, None, &NoOtherFiles, &reading.hints),
        };
        Ok(Loaded {
            api: imported.map_err(|error| self.not_imported(error))?,
            link: None,
        })
    }

    fn read_link(&self, url: &Url, hints: &Hints, web: &Web) -> Result<Loaded, SourceError> {
        let found = find_description(web, url).map_err(|error| self.unfetchable(error))?;
        let site = Site {
            web,
            origin: found.url.origin(),
        };
        let imported = import(&found.bytes, Some(&found.url), &site, hints);
        Ok(Loaded {
            api: imported.map_err(|error| self.not_imported(error))?,
            link: Some(found.link),
        })
    }

    fn unreadable(&self, cause: std::io::Error) -> SourceError {
        let source_name = self.to_string();
        SourceError::Unreadable { source_name, cause }
    }

    fn unfetchable(&self, cause: FetchError) -> SourceError {
        let source_name = self.to_string();
        SourceError::Unfetchable { source_name, cause }
    }

    fn not_imported(&self, cause: ImportError) -> SourceError {
        let source_name = self.to_string();
        SourceError::Import { source_name, cause }
    }
}

/// The sample description, written as JSON.
pub fn yaml_as_json(yaml: &str) -> Result<String> {
    let failed = |cause| SourceError::Import {
        source_name: "the sample".into(),
        cause,
    };
    let file = YamlFile::read(yaml.as_bytes()).map_err(failed)?;
    Ok(file.tree().map_err(failed)?.to_indented())
}
