//! Commands about the engine itself.

use cpu_time::ProcessTime;

use crate::gtp::args::Args;
use crate::gtp::failure::Failure;
use crate::gtp::output::{DONE, Reply};
use crate::gtp::session::Session;

pub fn protocol_version(_: &mut Session, args: Args) -> Reply {
    args.end()?;
    Ok("2".into())
}

pub fn name(session: &mut Session, args: Args) -> Reply {
    args.end()?;
    Ok(session.options.name.as_deref().unwrap_or(env!("CARGO_PKG_NAME")).into())
}

pub fn version(session: &mut Session, args: Args) -> Reply {
    args.end()?;
    Ok(session.options.version.as_deref().unwrap_or(env!("CARGO_PKG_VERSION")).into())
}

pub fn cputime(_: &mut Session, args: Args) -> Reply {
    args.end()?;
    let time = ProcessTime::try_now().map_err(|error| Failure::CpuTime(error.to_string()))?;
    Ok(format!("{:.3}", time.as_duration().as_secs_f64()))
}

pub fn quit(session: &mut Session, args: Args) -> Reply {
    args.end()?;
    session.has_quit = true;
    DONE
}
