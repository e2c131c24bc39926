//! The networks that other programs have left on this machine.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::{env, fs};

use glob::{MatchOptions, Pattern};

use super::known::KNOWN;
use super::name::Name;
use crate::files::real_path;

/// Where pip, pipx and uv put Python's programs, below the home folder.
const PYTHONS: [&str; 7] = [
    ".local",
    ".local/pipx/venvs/katrain",
    ".local/share/pipx/venvs/katrain",
    ".local/share/uv/tools/katrain",
    "Library/Python/*",
    "AppData/Roaming/Python/Python*",
    "AppData/Local/Programs/Python/Python*",
];
/// Where one of those keeps its packages.
const PACKAGES: [&str; 3] = ["lib/python*/*-packages", "Lib/site-packages", "site-packages"];
const HOMEBREWS: [&str; 3] = ["/opt/homebrew", "/usr/local", "/home/linuxbrew/.linuxbrew"];
/// Where a program that comes as an archive or an installer keeps its networks.
const UNPACKED: [(&str, &str); 7] = [
    ("KaTrain", "katrain*/katrain/models"),
    ("KaTrain", "katrain*/_internal/katrain/models"),
    ("KaTrain", "katrain*.app/Contents/Resources/katrain/models"),
    ("LizzieYzy", "*lizzieyzy*/weights"),
    ("LizzieYzy", "*lizzieyzy*/app/weights"),
    ("LizzieYzy", "*/lizzieyzy*/weights"),
    ("LizzieYzy", "lizzieyzy*.app/Contents/app/weights"),
];

pub struct Found {
    pub name: Name,
    pub path: PathBuf,
    pub bytes: u64,
    pub left_by: &'static str,
}

/// By names and lengths alone: no file is opened.
pub fn found() -> Vec<Found> {
    let options = MatchOptions {
        case_sensitive: false,
        require_literal_leading_dot: true,
        ..MatchOptions::new()
    };
    let (mut found, mut seen) = (Vec::new(), HashSet::new());
    for (left_by, folder) in folders() {
        let folders = glob::glob_with(&folder, options).into_iter().flatten().flatten();
        let entries = folders.filter_map(|it| fs::read_dir(it).ok()).flatten().flatten();
        let mut paths: Vec<_> = entries.map(|entry| entry.path()).collect();
        paths.sort();
        let networks = paths.into_iter().filter_map(|path| Found::at(path, left_by));
        found.extend(networks.filter(|it| seen.insert(real_path(&it.path))));
    }
    found
}

impl Found {
    fn at(path: PathBuf, left_by: &'static str) -> Option<Self> {
        let file = path.file_name()?.to_str()?;
        // KaTrain also keeps the human-style network, which kosumi does not run.
        let is_network = (file.ends_with(".bin.gz") || file.ends_with(".txt.gz"))
            && !file.starts_with('.')
            && !file.contains("human");
        let bytes = fs::metadata(&path).ok().filter(|it| is_network && it.is_file())?.len();
        // LizzieYzy calls whichever it has `default`.
        let known = KNOWN.iter().find(|it| it.bytes == bytes).map(|it| it.name());
        Some(Self { name: known.or_else(|| Name::for_file(&path))?, path, bytes, left_by })
    }
}

/// Patterns, each with the program that it is for.
fn folders() -> Vec<(&'static str, String)> {
    let literal = |path: &Path| Pattern::escape(&path.to_string_lossy());
    let variable =
        |name| env::var_os(name).filter(|it| !it.is_empty()).map(|it| literal(it.as_ref()));
    let home = etcetera::home_dir().ok().map(|it| literal(&it));
    let in_home = |below: &[&str]| -> Vec<String> {
        home.iter().flat_map(|home| below.iter().map(move |it| format!("{home}/{it}"))).collect()
    };
    let mut folders: Vec<_> =
        in_home(&[".katrain"]).into_iter().map(|it| ("KaTrain", it)).collect();

    // Any other Python is known by the `katrain` that it has put on the path.
    let path = env::var_os("PATH").unwrap_or_default();
    let program = format!("katrain{}", env::consts::EXE_SUFFIX);
    let programs = env::split_paths(&path).filter_map(|it| it.join(&program).canonicalize().ok());
    let on_path = programs.filter_map(|it| Some(literal(it.parent()?.parent()?)));
    for python in in_home(&PYTHONS).into_iter().chain(on_path) {
        folders.extend(PACKAGES.map(|it| ("KaTrain", format!("{python}/{it}/katrain/models"))));
    }

    // macOS would ask the user's leave for a look at the desktop or the downloads.
    let mut places = if cfg!(target_os = "macos") {
        [in_home(&["Applications"]), vec!["/Applications".to_owned()]].concat()
    } else {
        home.iter().cloned().chain(in_home(&["Applications", "Desktop", "Downloads"])).collect()
    };
    places.extend(["LOCALAPPDATA", "ProgramFiles"].into_iter().filter_map(variable));
    for place in places {
        folders.extend(UNPACKED.map(|(program, below)| (program, format!("{place}/{below}"))));
    }

    let homebrews =
        variable("HOMEBREW_PREFIX").map_or(HOMEBREWS.map(String::from).to_vec(), |it| vec![it]);
    folders.extend(homebrews.iter().map(|prefix| ("Homebrew", format!("{prefix}/share/katago"))));
    folders
}
