//! The settings by KataGo's names.

use serde_json::{Map, Value};

use crate::gtp::args::Args;
use crate::gtp::failure::Failure;
use crate::gtp::output::{DONE, Reply};
use crate::gtp::parameters::{Refusal, as_text};
use crate::gtp::session::Session;

const A_NAME: &str = "one of kata-list-params";

pub fn list(session: &mut Session, args: Args) -> Reply {
    args.end()?;
    Ok(session.options.parameters.names.join(" "))
}

pub fn get(session: &mut Session, mut args: Args) -> Reply {
    let value = args.parse(A_NAME, |name| value_of(session, name))?;
    args.end().map(|()| as_text(&value))
}

pub fn get_all(session: &mut Session, args: Args) -> Reply {
    args.end()?;
    let names = session.options.parameters.names.iter();
    let pairs = names.filter_map(|&name| Some((name.to_owned(), value_of(session, name)?)));
    Ok(Value::Object(pairs.collect()).to_string())
}

/// With no value, a parameter gets its default.
pub fn set(session: &mut Session, mut args: Args) -> Reply {
    let (name, value) = (args.required("a parameter")?, args.word().unwrap_or_default());
    args.end()?;
    change(session, [(name, value.to_owned())])
}

pub fn set_many(session: &mut Session, args: Args) -> Reply {
    let changes: Map<String, Value> = serde_json::from_str(args.text())
        .map_err(|_| Failure::expected("a JSON object", args.text()))?;
    change(session, changes.iter().map(|(name, value)| (name.as_str(), as_text(value))))
}

fn value_of(session: &Session, name: &str) -> Option<Value> {
    (session.options.parameters.get)(&session.engine.settings, &session.options.choices, name)
}

/// Makes all of the changes or none. Clients set KataGo's parameters without asking first, so one
/// that we lack is only logged.
fn change<'a>(
    session: &mut Session,
    changes: impl IntoIterator<Item = (&'a str, String)>,
) -> Reply {
    let mut settings = session.engine.settings.clone();
    let mut choices = session.options.choices.clone();
    for (name, value) in changes {
        match (session.options.parameters.set)(&mut settings, &mut choices, name, &value) {
            Err(Refusal::Value(expected)) => {
                return Err(Failure::expected(&format!("{name} to be {expected}"), &value));
            }
            Err(Refusal::Unknown) => return Err(Failure::expected(A_NAME, name)),
            Err(lacking) => log::warn!("{name} {value:.40}: {lacking}"),
            Ok(()) => {}
        }
    }
    (session.engine.settings, session.options.choices) = (settings, choices);
    DONE
}
