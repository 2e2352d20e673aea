//! The child's side: an engine with the language's own library, and a way to the parent.

use std::io::{self, BufRead, Write};
use std::process::ExitCode;

use rquickjs::context::EvalOptions;
use rquickjs::{Context, Ctx, Function, Runtime, Value};

use crate::confine::confine;
use crate::limits::MEMORY_MEGABYTES;

const PRELUDE: &str = include_str!("prelude.js");
/// Well inside the main thread's stack on every system, so that deep recursion is an error.
const STACK_BYTES: usize = 768 << 10;

/// Runs the script that comes on standard input.
pub fn work() -> ExitCode {
    if confine().is_err() {
        return ExitCode::FAILURE;
    }
    let Ok(runtime) = Runtime::new() else {
        return ExitCode::FAILURE;
    };
    runtime.set_memory_limit(MEMORY_MEGABYTES << 20);
    runtime.set_max_stack_size(STACK_BYTES);
    runtime.set_host_promise_rejection_tracker(Some(Box::new(track_rejection)));
    let outcome = Context::full(&runtime).and_then(|context| context.with(run_prelude));
    // The prelude reports every error itself, unless it has no memory left to do so.
    if outcome.is_err() {
        let _ = send(r#""outOfMemory""#.into());
    }
    ExitCode::SUCCESS
}

fn run_prelude(context: Ctx<'_>) -> rquickjs::Result<()> {
    let prelude: Function<'_> = context.eval_with_options(PRELUDE, in_file("prelude"))?;
    prelude.call((
        Function::new(context.clone(), send)?,
        Function::new(context.clone(), receive)?,
        Function::new(context.clone(), evaluate)?,
        Function::new(context.clone(), run_jobs)?,
    ))
}

/// Tells the prelude of a promise that has failed with no handler, or has got one since.
fn track_rejection<'js>(
    context: Ctx<'js>,
    promise: Value<'js>,
    error: Value<'js>,
    is_handled: bool,
) {
    if let Ok(track) = context.globals().get::<_, Function<'js>>("trackRejection") {
        // It fails only for want of memory, which then ends the script.
        let _ = track.call::<_, ()>((promise, error, is_handled));
    }
}

fn in_file(name: &str) -> EvalOptions {
    let mut options = EvalOptions::default();
    options.filename = Some(name.to_owned());
    options.strict = false;
    options
}

fn send(mut line: String) -> rquickjs::Result<()> {
    line.push('\n');
    let mut output = io::stdout().lock();
    output.write_all(line.as_bytes())?;
    Ok(output.flush()?)
}

fn receive() -> rquickjs::Result<String> {
    let mut line = String::new();
    if io::stdin().lock().read_line(&mut line)? == 0 {
        // The parent has gone, and a script must not be able to catch that.
        std::process::exit(0);
    }
    Ok(line)
}

fn evaluate<'js>(context: Ctx<'js>, source: String) -> rquickjs::Result<Value<'js>> {
    context.eval_with_options(source, in_file("script"))
}

/// Runs whatever waits on a promise that has settled.
fn run_jobs(context: Ctx<'_>) -> rquickjs::Result<()> {
    // Waiting for a promise that never settles runs the jobs until there are none.
    let (endless, ..) = context.promise()?;
    match endless.finish::<()>() {
        Err(rquickjs::Error::WouldBlock) => Ok(()),
        other => other,
    }
}
