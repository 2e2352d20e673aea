//! Apps that last. CI runs these on SQLite and on PostgreSQL.

mod as_code;
mod drift;
mod durability;
mod editing;
mod log;
mod releases;
mod secrets;
