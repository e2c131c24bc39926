//! The folder of installed networks. Each is a file called after its name.

use std::env;
use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use etcetera::BaseStrategy;
use kosumi::network::Cost;
use serde::{Deserialize, Serialize};

use super::name::{ENDINGS, Name, ending_of};
use crate::{files, process};

pub struct Store {
    pub folder: PathBuf,
}

pub struct Stored {
    pub name: Name,
    pub path: PathBuf,
    pub bytes: u64,
}

/// The network in use, with what an engine must know before it reads it.
#[derive(Serialize, Deserialize)]
pub struct Choice {
    pub name: Name,
    #[serde(flatten)]
    pub cost: Cost,
}

impl Store {
    /// The folder need not exist.
    pub fn of_user() -> Result<Self, &'static str> {
        let moved = env::var_os("KOSUMI_HOME").filter(|it| !it.is_empty()).map(PathBuf::from);
        let usual = || Some(etcetera::choose_base_strategy().ok()?.data_dir().join("kosumi"));
        let home = moved.or_else(usual).ok_or("there is no home folder; set KOSUMI_HOME")?;
        Ok(Self { folder: home.join("networks") })
    }

    /// In the order of their names.
    pub fn all(&self) -> Result<Vec<Stored>, String> {
        let entries = match fs::read_dir(&self.folder) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Vec::new()),
            entries => entries.map_err(cannot("read", &self.folder))?,
        };
        let stored = |path: PathBuf| {
            let bytes = fs::metadata(&path).ok().filter(fs::Metadata::is_file)?.len();
            Some(Stored { name: ending_of(&path).and(Name::for_file(&path))?, path, bytes })
        };
        let mut all: Vec<_> = entries.flatten().filter_map(|it| stored(it.path())).collect();
        all.sort_by(|a, b| a.path.cmp(&b.path));
        Ok(all)
    }

    pub fn find(&self, name: &Name) -> Result<Option<Stored>, String> {
        Ok(self.all()?.into_iter().find(|it| it.name == *name))
    }

    /// The place for a copy of `original`.
    pub fn place_for(&self, name: &Name, original: &Path) -> PathBuf {
        self.folder.join(format!("{name}{}", ending_of(original).unwrap_or(ENDINGS[0])))
    }

    /// Where a download grows until it has been checked.
    pub fn part(&self, name: &Name) -> PathBuf {
        self.folder.join(format!("{name}.part"))
    }

    /// There is none if the built-in networks are in use.
    pub fn choice(&self) -> Result<Option<Choice>, String> {
        let path = self.choice_file();
        let text = match files::open_regular(&path).and_then(files::read_text) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
            text => text.map_err(cannot("read", &path))?,
        };
        serde_json::from_str(&text).map(Some).map_err(|_| {
            format!("{} is damaged; `kosumi networks use NAME` writes it again", path.display())
        })
    }

    pub fn set_choice(&self, choice: Option<&Choice>) -> Result<(), String> {
        let path = self.choice_file();
        let Some(choice) = choice else { return delete(&path).map(drop) };
        let text = serde_json::to_string(choice).map_err(io::Error::from);
        text.and_then(|text| files::save(&path, text + "\n")).map_err(cannot("save", &path))
    }

    /// Makes the folder, and keeps other commands from changing it until the file is dropped.
    pub fn lock(&self) -> Result<File, String> {
        let lock = || {
            fs::create_dir_all(&self.folder)?;
            let file = File::create(self.folder.join("lock"))?;
            // Some network shares have no locks. The hash still guards a download there.
            if matches!(file.try_lock(), Err(TryLockError::WouldBlock)) {
                process::note("Waiting for another `kosumi networks` to finish.");
                file.lock()?;
            }
            Ok(file)
        };
        lock().map_err(cannot("write in", &self.folder))
    }

    fn choice_file(&self) -> PathBuf {
        self.folder.join("in-use.json")
    }
}

/// Returns whether the file was there.
pub fn delete(path: &Path) -> Result<bool, String> {
    match fs::remove_file(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(false),
        removed => removed.map(|()| true).map_err(cannot("remove", path)),
    }
}

pub fn cannot(verb: &str, path: &Path) -> impl Fn(io::Error) -> String {
    move |why| format!("cannot {verb} {}: {why}", path.display())
}
