//! From what the user typed to a network's file.

use std::path::PathBuf;

use super::found::{Found, found};
use super::known::Known;
use super::name::{Name, ending_of};
use super::store::Store;

/// A file's path stands for itself, even if it is also a name. The built-in networks have no file.
pub fn file_named(word: PathBuf) -> Result<Option<PathBuf>, String> {
    let name = word.to_str().and_then(|it| it.parse::<Name>().ok());
    let Some(name) = name.filter(|_| !word.is_file() && ending_of(&word).is_none()) else {
        return Ok(Some(word));
    };
    if name.is_built_in() {
        return Ok(None);
    }
    let stored = Store::of_user().map_or(Ok(None), |store| store.find(&name))?;
    let path = stored.map(|it| it.path).or_else(|| found_named(&name).map(|it| it.path));
    // Reading a folder or a device says what is wrong with it.
    let path = path.or_else(|| word.exists().then_some(word));
    path.map(Some).ok_or_else(|| not_here(&name))
}

pub fn found_named(name: &Name) -> Option<Found> {
    found().into_iter().find(|it| it.name == *name)
}

pub fn not_here(name: &Name) -> String {
    match Known::named(name) {
        Some(_) => format!("{name} is not installed; `kosumi networks get {name}` downloads it"),
        None => format!("there is no network called {name}; `kosumi networks` lists them"),
    }
}
