//! One of the operator's models, as it is stored.

use serde::{Deserialize, Serialize};
use url::Url;

use crate::error::ModelError;

/// Whose API a model speaks.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Provider {
    OpenAi,
    Anthropic,
    Gemini,
    Ollama,
}

impl Provider {
    fn usual_origin(self) -> &'static str {
        match self {
            Self::OpenAi => "https://api.openai.com",
            Self::Anthropic => "https://api.anthropic.com",
            Self::Gemini => "https://generativelanguage.googleapis.com",
            Self::Ollama => "http://localhost:11434",
        }
    }

    fn usual_path(self) -> &'static str {
        match self {
            Self::OpenAi | Self::Anthropic => "/v1",
            Self::Gemini => "/v1beta",
            Self::Ollama => "",
        }
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Model {
    pub name: String,
    pub provider: Provider,
    /// The provider's name for the model.
    pub id: String,
    /// Without it, the provider's own address is used.
    pub url: Option<String>,
    /// The variable that holds the key. Where that is not set, the sealed copy is used.
    pub key_env: Option<String>,
    /// The private or plain-HTTP origins that the operator allowed this model.
    pub grants: Vec<String>,
}

/// Equal for models that come from the same maker, as far as can be told.
#[derive(Debug, PartialEq, Eq)]
pub struct Maker<'m> {
    provider: Provider,
    family: &'m str,
}

impl Model {
    /// The address that requests go under, with a trailing slash. An origin alone gets the
    /// provider's usual path.
    pub fn endpoint(&self) -> Result<Url, ModelError> {
        let address = self.url.as_deref().unwrap_or(self.provider.usual_origin());
        let mut url = Url::parse(address)?;
        let path = match url.path().trim_end_matches('/') {
            "" => self.provider.usual_path(),
            own => own,
        };
        url.set_path(&format!("{path}/"));
        Ok(url)
    }

    /// Whether the model is somewhere other than in its provider's own service.
    pub fn is_self_hosted(&self) -> bool {
        self.url.is_some() || self.provider == Provider::Ollama
    }

    pub fn maker(&self) -> Maker<'_> {
        // One server can hold many makers' models, whose ids start with different words.
        let family = if self.is_self_hosted() {
            let mut words = self.id.split(|c: char| !c.is_alphabetic());
            words.next().unwrap_or_default()
        } else {
            ""
        };
        Maker {
            provider: self.provider,
            family,
        }
    }
}
