//! What `get`, `add`, `use` and `remove` do. Each returns a sentence on how things then stand.

use std::fs;
use std::path::Path;

use indicatif::DecimalBytes;
use kosumi::network::Cost;

use super::download::{Remote, download};
use super::known::{KNOWN, Known, LICENCE};
use super::lookup::{found_named, not_here};
use super::name::Name;
use super::sha256::Sha256;
use super::store::{Choice, Store, cannot, delete};
use crate::{files, process};

type Message = Result<String, String>;

const BUILT_IN_ARE_USED: &str = "The built-in networks are in use.";

/// Downloads a network, and puts it in use. With no name, it is called after the address.
pub fn get(remote: &Remote, name: Option<Name>) -> Message {
    let original = Path::new(remote.address.split(['?', '#']).next().unwrap_or_default());
    let name = name_for(original, &remote.sha256, name)?;
    let store = Store::of_user()?;
    let _lock = store.lock()?;
    if is_installed(&store, &name, &remote.sha256)? {
        return Ok(format!("It is installed already. {}", choose_installed(&store, name)?));
    }
    let part = store.part(&name);
    announce(&name, remote, &part);
    download(remote, &part).map_err(|why| {
        let kept = fs::metadata(&part).map(|it| {
            let kept = DecimalBytes(it.len());
            format!(". The same command goes on from the {kept} in {}", part.display())
        });
        format!("cannot get {name}: {why}{}", kept.unwrap_or_default())
    })?;
    let cost = cost_of(&part, &name).inspect_err(|_| _ = delete(&part))?;
    let place = store.place_for(&name, original);
    fs::rename(&part, &place).map_err(cannot("save", &place))?;
    put_in_use(&store, Choice { name, cost })
}

/// Installs a copy of a file, and puts it in use. With no name, it is called after the file.
pub fn add(original: &Path, name: Option<Name>) -> Message {
    let (cost, sha256) = (cost_of(original, original.display())?, sha256_of(original)?);
    let name = name_for(original, &sha256, name)?;
    let store = Store::of_user()?;
    let _lock = store.lock()?;
    if !is_installed(&store, &name, &sha256)? {
        let (contents, place) = (fs::read(original), store.place_for(&name, original));
        files::save(&place, contents.map_err(cannot("read", original))?)
            .map_err(cannot("save", &place))?;
    }
    put_in_use(&store, Choice { name, cost })
}

/// Puts a network in use. One that another program has left is first installed.
pub fn choose(name: Name) -> Message {
    let store = Store::of_user()?;
    if name.is_built_in() {
        store.set_choice(None)?;
        Ok(BUILT_IN_ARE_USED.to_owned())
    } else if store.find(&name)?.is_some() {
        choose_installed(&store, name)
    } else {
        add(&found_named(&name).ok_or_else(|| not_here(&name))?.path, None)
    }
}

/// Deletes an installed network, or what there is of its download.
pub fn remove(name: &Name) -> Message {
    if name.is_built_in() {
        return Err("the built-in networks are part of the program".to_owned());
    }
    let store = Store::of_user()?;
    if store.folder.exists() {
        let _lock = store.lock()?;
        let had_file = store.find(name)?.map_or(Ok(false), |it| delete(&it.path))?;
        let had_part = delete(&store.part(name))?;
        if store.choice().is_ok_and(|choice| choice.is_some_and(|it| it.name == *name)) {
            store.set_choice(None)?;
            return Ok(format!("{name} is removed. {BUILT_IN_ARE_USED}"));
        } else if had_file || had_part {
            return Ok(format!("{name} is removed."));
        }
    }
    Err(format!("{name} is not installed; `kosumi networks` lists those that are"))
}

/// A known network has its own name, which no other may take.
fn name_for(original: &Path, sha256: &Sha256, wanted: Option<Name>) -> Result<Name, String> {
    let known = KNOWN.iter().find(|it| it.sha256() == *sha256).map(Known::name);
    let name = wanted.or_else(|| known.clone()).or_else(|| Name::for_file(original));
    let name = name.ok_or("the file's name makes no name for a network; give one with --name")?;
    if name.is_built_in() || (Known::named(&name).is_some() && known.as_ref() != Some(&name)) {
        return Err(format!("{name} is the name of another network; give this one a --name"));
    }
    Ok(name)
}

/// Another file of that name is an error, unless it can only be a damaged copy of a known network.
fn is_installed(store: &Store, name: &Name, sha256: &Sha256) -> Result<bool, String> {
    let Some(stored) = store.find(name)? else { return Ok(false) };
    if sha256_of(&stored.path)? == *sha256 {
        Ok(true)
    } else if Known::named(name).is_some() {
        process::note(format_args!("The installed {name} is damaged, and is replaced."));
        delete(&stored.path).map(|_| false)
    } else {
        Err(format!("another file is installed as {name}; remove it, or give this one a --name"))
    }
}

fn announce(name: &Name, remote: &Remote, part: &Path) {
    process::note(format_args!("Getting {name}"));
    process::note(format_args!("  Address: {}", remote.address));
    if let Some(bytes) = remote.bytes {
        process::note(format_args!("  Size:    {}", DecimalBytes(bytes)));
    }
    if Known::named(name).is_some() {
        process::note(format_args!("  Licence: {LICENCE}"));
    }
    if let Ok(held) = fs::metadata(part) {
        process::note(format_args!(
            "  Going on from the {} that are here",
            DecimalBytes(held.len())
        ));
    }
}

fn choose_installed(store: &Store, name: Name) -> Message {
    let stored = store.find(&name)?.ok_or_else(|| not_here(&name))?;
    put_in_use(store, Choice { cost: cost_of(&stored.path, &name)?, name })
}

fn put_in_use(store: &Store, choice: Choice) -> Message {
    store.set_choice(Some(&choice))?;
    Ok(format!("{} is in use for reviews, analysis, hints, problems and Max.", choice.name))
}

/// It reads the whole network, so that only one that runs is put in use.
fn cost_of(path: &Path, called: impl std::fmt::Display) -> Result<Cost, String> {
    let network = files::read_network(path).map_err(|why| format!("cannot use {called}: {why}"))?;
    Ok(network.cost())
}

fn sha256_of(path: &Path) -> Result<Sha256, String> {
    files::open_regular(path).and_then(Sha256::of).map_err(cannot("read", path))
}
