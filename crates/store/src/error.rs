#[derive(Debug, thiserror::Error)]
pub enum StoreError {
    #[error("the database failed: {0}")]
    Database(String),
    #[error("cannot use {path}: {cause}")]
    File { path: String, cause: String },
    #[error(
        "the database is from a newer Footbridge (format {found}; this one reads up to {known}), and was left as it is. Upgrade Footbridge"
    )]
    Newer { found: i64, known: usize },
    #[error("the database holds something that cannot be read: {0}")]
    Damaged(String),
    #[error(
        "someone else changed it meanwhile, so nothing was saved. Look at their change, then repeat yours"
    )]
    Conflict,
    #[error("{0} exists already")]
    Exists(String),
    #[error(
        "{0}. Nothing was changed. Restore the right key or, if it is lost, forget the stored secrets with footbridge key reset"
    )]
    WrongKey(String),
    #[error("{0}")]
    Invalid(String),
    #[error("the system gives no random numbers: {0}")]
    Random(#[from] getrandom::Error),
}

impl From<sqlx::Error> for StoreError {
    fn from(error: sqlx::Error) -> Self {
        Self::Database(
            error.as_database_error().map_or_else(|| error.to_string(), |error| error.message().to_owned()),
        )
    }
}

impl From<serde_json::Error> for StoreError {
    fn from(error: serde_json::Error) -> Self {
        Self::Damaged(error.to_string())
    }
}

impl StoreError {
    pub fn silent() -> Self {
        Self::Database("it does not answer".into())
    }

    pub(crate) fn file(path: &std::path::Path, cause: impl ToString) -> Self {
        Self::File { path: path.display().to_string(), cause: cause.to_string() }
    }

    /// For an insert of `what` under a name that must be its own.
    pub(crate) fn if_taken(what: String) -> impl FnOnce(sqlx::Error) -> Self {
        |error| match error.as_database_error() {
            Some(cause) if cause.is_unique_violation() => Self::Exists(what),
            _ => error.into(),
        }
    }
}
