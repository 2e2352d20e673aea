//! The ids of rows.

use footbridge_domain::{hex, random};

use crate::Result;

/// Enough that no two rows of one store get the same id by chance.
const ID_BYTES: usize = 8;

pub(crate) fn new_id() -> Result<String> {
    Ok(hex(&random::<ID_BYTES>()?))
}
