//! Has the linker make a release binary smaller, in the ways that this system supports.

use std::path::Path;
use std::process::Command;
use std::{env, fs, io};

/// Keeps one copy of functions with the same machine code, as generic ones often have.
const FOLD_FUNCTIONS: &str = "-Wl,--icf=all";
/// Stores relocations as a bitmap. The binary then needs glibc 2.36.
const PACK_RELOCATIONS: &str = "-Wl,-z,pack-relative-relocs";
/// Set for a binary that is to run on other systems, whose glibc may be older.
const PORTABLE: &str = "FOOTBRIDGE_PORTABLE";

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rerun-if-env-changed={PORTABLE}");
    let target = setting("TARGET");
    let is_for_this_linux = target == setting("HOST") && target.ends_with("linux-gnu");
    if setting("PROFILE") != "release" || !is_for_this_linux {
        return Ok(());
    }
    let mut flags = vec![FOLD_FUNCTIONS];
    if setting(PORTABLE).is_empty() {
        flags.push(PACK_RELOCATIONS);
    }
    for flag in flags {
        if is_supported(flag)? {
            println!("cargo::rustc-link-arg-bins={flag}");
        }
    }
    Ok(())
}

fn setting(name: &str) -> String {
    env::var(name).unwrap_or_default()
}

/// Whether an empty program links with the flag, and then runs.
fn is_supported(flag: &str) -> io::Result<bool> {
    let program = Path::new(&setting("OUT_DIR")).join("probe");
    let source = program.with_extension("rs");
    fs::write(&source, "fn main() {}")?;

    let mut rustc = Command::new(setting("RUSTC"));
    rustc.arg(&source).arg("-o").arg(&program);
    rustc.arg(format!("-Clink-arg={flag}"));
    // The builder's own settings may choose another linker.
    rustc.args(setting("CARGO_ENCODED_RUSTFLAGS").split_terminator('\x1f'));
    if let Ok(linker) = env::var("RUSTC_LINKER") {
        rustc.arg(format!("-Clinker={linker}"));
    }
    let succeeds = |command: &mut Command| command.status().is_ok_and(|status| status.success());
    Ok(succeeds(&mut rustc) && succeeds(&mut Command::new(&program)))
}
