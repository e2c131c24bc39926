//! The networks that `get` offers, and KataGo's ratings.

use std::env;

use super::download::Remote;
use super::name::Name;
use super::sha256::Sha256;

pub const DEFAULT: &str = "b10c384";
pub const LICENCE: &str =
    "KataGo's, in the style of MIT: https://katagotraining.org/network_license";
const RELEASE: &str = "https://github.com/lightvector/KataGo/releases/download/v1.17.1";

pub struct Known {
    name: &'static str,
    file: &'static str,
    pub bytes: u64,
    sha256: &'static str,
    /// KataGo's own rating, at equal visits.
    elo: u32,
}

pub const KNOWN: [Known; 3] = [
    Known {
        name: DEFAULT,
        file: "b10c384h6nbttflrs.bin.gz",
        bytes: 38_245_488,
        sha256: "0ba27eced5180b3e3d0b898b280c541112989765e789d1eb6cd0d31b2b2c1229",
        elo: 13_700,
    },
    Known {
        name: "b10c512",
        file: "b10c512h8nbt3tflrs-fson-silu-rsnh.bin.gz",
        bytes: 94_281_753,
        sha256: "c04db4a503721d948bb720324f3cbdac6088cc9eb243632f020e4b6846f58995",
        elo: 14_170,
    },
    Known {
        name: "b11c768",
        file: "b11c768h12nbt3tflrs-fson-silu.bin.gz",
        bytes: 211_660_960,
        sha256: "1881600caab9e9d85a3dd6a019e9b8e7d2c237b5f984e13ed49a8645be3077c6",
        elo: 14_540,
    },
];

/// Older networks that people have, by a part of their files' names.
const ALSO_RATED: [(&str, u32); 2] = [("g170e-b10c128", 11_520), ("b28c512nbt", 14_160)];

impl Known {
    pub fn named(name: &Name) -> Option<&'static Self> {
        KNOWN.iter().find(|it| it.name == name.as_str())
    }

    pub fn name(&self) -> Name {
        self.name.parse().expect("a test lists them all")
    }

    pub fn sha256(&self) -> Sha256 {
        self.sha256.parse().expect("a test asks for them all")
    }

    /// A mirror changes where it comes from, and never what it must be.
    pub fn remote(&self) -> Remote {
        let mirror = env::var("KOSUMI_MIRROR").ok().filter(|it| !it.is_empty());
        let folder = mirror.as_deref().unwrap_or(RELEASE).trim_end_matches('/');
        let address = format!("{folder}/{}", self.file);
        Remote { address, bytes: Some(self.bytes), sha256: self.sha256() }
    }
}

pub fn rating(name: &Name, bytes: u64) -> Option<u32> {
    let by_name =
        || ALSO_RATED.iter().find(|(part, _)| name.as_str().contains(part)).map(|it| it.1);
    KNOWN.iter().find(|it| it.bytes == bytes).map(|it| it.elo).or_else(by_name)
}
