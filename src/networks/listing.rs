//! Telling the user which networks there are.

use std::fs;

use kosumi::network::Network;

use super::found::{Found, found};
use super::known::{DEFAULT, KNOWN, rating};
use super::name::{BUILT_IN, Name};
use super::store::Store;
use crate::report::printable;

/// They lose to g170e-b10c128 on 19×19, though they make more visits.
const BUILT_IN_RATING: &str = "under 11,500";

struct Row {
    is_in_use: bool,
    name: String,
    size: String,
    elo: String,
    state: String,
}

impl Row {
    fn new(name: &Name, bytes: u64, state: impl ToString) -> Self {
        let about = |elo| format!("about {},{:03}", elo / 1000, elo % 1000);
        Self {
            is_in_use: false,
            name: name.to_string(),
            size: megabytes(bytes),
            elo: rating(name, bytes).map_or("not rated".to_owned(), about),
            state: state.to_string(),
        }
    }
}

pub fn listing() -> Result<String, String> {
    let store = Store::of_user()?;
    let (installed, found) = (store.all()?, found());
    let is_installed = |name: &Name| installed.iter().any(|it| it.name == *name);
    let (chosen, mut notes) = match store.choice() {
        Ok(Some(it)) if !is_installed(&it.name) => {
            (None, vec![format!("{} was in use, and its file is missing.", it.name)])
        }
        Ok(choice) => (choice.map(|it| it.name), Vec::new()),
        Err(why) => (None, vec![why]),
    };
    let mut rows = vec![Row {
        is_in_use: chosen.is_none(),
        name: BUILT_IN.to_owned(),
        size: megabytes(Network::BUILT_IN_BYTES as u64),
        elo: BUILT_IN_RATING.to_owned(),
        state: "part of kosumi".to_owned(),
    }];
    rows.extend(installed.iter().map(|it| Row {
        is_in_use: chosen.as_ref() == Some(&it.name),
        ..Row::new(&it.name, it.bytes, "installed")
    }));
    rows.extend(found.iter().map(|Found { name, path, bytes, left_by }| {
        Row::new(name, *bytes, format_args!("{left_by}'s: {}", path.display()))
    }));
    rows.extend(KNOWN.iter().filter(|it| !is_installed(&it.name())).map(|it| {
        let state = match fs::metadata(store.part(&it.name())) {
            Ok(part) => format!("{} downloaded; get goes on from there", megabytes(part.len())),
            Err(_) => "to download".to_owned(),
        };
        Row::new(&it.name(), it.bytes, state)
    }));
    notes.push(
        "* is in use. Elo is KataGo's scale at equal visits, and larger is slower.".to_owned(),
    );
    notes.push(format!("Installed networks are kept in {}", store.folder.display()));
    notes.push(if installed.is_empty() {
        advice_given(&found)
    } else {
        "`kosumi networks use NAME` chooses another, and `get NAME` downloads one.".to_owned()
    });
    let lines = table(rows).into_iter().chain([String::new()]).chain(notes);
    Ok(lines.map(|line| printable::line(line) + "\n").collect())
}

fn table(rows: Vec<Row>) -> Vec<String> {
    let width = rows.iter().map(|row| row.name.chars().count()).max().unwrap_or(0);
    let line = |mark: char, name: &str, size: &str, elo: &str, state: &str| {
        format!("{mark} {name:width$}  {size:>7}  {elo:12}  {state}")
    };
    let of_row = |Row { is_in_use, name, size, elo, state }| {
        line(if is_in_use { '*' } else { ' ' }, &name, &size, &elo, &state)
    };
    [line(' ', "Name", "Size", "Elo", "Where")]
        .into_iter()
        .chain(rows.into_iter().map(of_row))
        .collect()
}

fn megabytes(bytes: u64) -> String {
    let decimals = usize::from(bytes < 9_950_000);
    format!("{:.decimals$} MB", bytes as f64 / 1e6)
}

pub fn is_none_installed() -> bool {
    Store::of_user().is_ok_and(|store| store.all().is_ok_and(|all| all.is_empty()))
}

/// One line on how to get a network, or how to use one that is on this machine.
pub fn advice() -> String {
    advice_given(&found())
}

fn advice_given(found: &[Found]) -> String {
    let default = found.iter().find(|it| it.name.as_str() == DEFAULT);
    match default.or(found.first()) {
        Some(Found { name, left_by, .. }) => {
            format!("For stronger reviews with {left_by}'s network: kosumi networks use {name}")
        }
        None => "For far stronger reviews, download a network: kosumi networks get".to_owned(),
    }
}
