//! Work on many records in one step. A script reads, and plans changes. A batch makes changes, and
//! asks once. Each call in either goes through the same stages as any other.

mod batch;
mod batch_result;
mod plans;
mod scope;
mod script;
mod script_calls;
mod script_slots;
mod tools;

pub(super) use plans::Plans;
pub(super) use scope::Scope;
pub(super) use tools::BulkTools;
