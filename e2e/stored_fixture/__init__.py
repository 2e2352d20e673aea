"""How the stored data in crates/footbridge/tests/data/format-5 was made."""
