//! Takes from a worker all that it does not need, in case a script ever gets out of the engine.

use std::io;

/// Fails only where a limit that every Unix has cannot be set.
pub(crate) fn confine() -> io::Result<()> {
    #[cfg(unix)]
    lower_limits()?;
    #[cfg(target_os = "linux")]
    {
        // Some sandboxes and processors have no such filter. The engine has no way out there
        // either.
        let _ = filter_system_calls();
    }
    Ok(())
}

#[cfg(unix)]
fn lower_limits() -> io::Result<()> {
    use rlimit::Resource;

    // The parent ends a worker in time. This ends one whose parent was killed.
    let seconds = crate::limits::TIME.as_secs() + 1;
    let limits = [
        (Resource::CPU, seconds),
        (Resource::NOFILE, 0),
        (Resource::NPROC, 0),
        (Resource::FSIZE, 0),
        (Resource::CORE, 0),
    ];
    for (resource, most) in limits {
        let (_, hard) = resource.get()?;
        resource.set(most.min(hard), most.min(hard))?;
    }
    Ok(())
}

/// Leaves the two pipes, memory and the clock. Every other system call fails, also on a file that
/// whoever started the server left open.
#[cfg(target_os = "linux")]
fn filter_system_calls() -> Result<(), seccompiler::Error> {
    use std::collections::BTreeMap;

    use seccompiler::{
        BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition, SeccompFilter,
        SeccompRule,
    };

    const ALWAYS_ALLOWED: [libc::c_long; 13] = [
        libc::SYS_brk,
        libc::SYS_mremap,
        libc::SYS_munmap,
        libc::SYS_mprotect,
        libc::SYS_madvise,
        libc::SYS_futex,
        libc::SYS_getrandom,
        libc::SYS_clock_gettime,
        libc::SYS_gettimeofday,
        libc::SYS_sigaltstack,
        libc::SYS_rt_sigreturn,
        libc::SYS_exit,
        libc::SYS_exit_group,
    ];
    const NO_FILE: u64 = libc::MAP_ANONYMOUS as u64;
    // Each call, with the position of an argument and what that must be.
    let allowed_with = [
        (
            libc::SYS_read,
            0,
            SeccompCmpOp::Eq,
            libc::STDIN_FILENO as u64,
        ),
        (
            libc::SYS_write,
            0,
            SeccompCmpOp::Eq,
            libc::STDOUT_FILENO as u64,
        ),
        (libc::SYS_mmap, 3, SeccompCmpOp::MaskedEq(NO_FILE), NO_FILE),
    ];

    let mut rules = BTreeMap::from(ALWAYS_ALLOWED.map(|call| (call, Vec::new())));
    for (call, position, comparison, value) in allowed_with {
        let condition =
            SeccompCondition::new(position, SeccompCmpArgLen::Dword, comparison, value)?;
        rules.insert(call, vec![SeccompRule::new(vec![condition])?]);
    }
    let filter = SeccompFilter::new(
        rules,
        SeccompAction::Errno(libc::EPERM.unsigned_abs()),
        SeccompAction::Allow,
        std::env::consts::ARCH.try_into()?,
    )?;
    seccompiler::apply_filter(&BpfProgram::try_from(filter)?)
}
