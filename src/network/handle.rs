//! A loaded network, and the two that are built in.

use std::fmt;
use std::io::Read;
use std::sync::{Arc, LazyLock, OnceLock};

use super::cost::Cost;
use super::formats::{self, BadNetwork};
use super::model::{Family, Model};
use crate::board::Size;

pub(super) const SMALL: &[u8] = include_bytes!("built_in/small.net");
const LARGE: &[u8] = include_bytes!("built_in/large.net");

/// Gives the bytes of a file of `built_in`, by its name.
type Supplier = fn(&str) -> Vec<u8>;

static SUPPLIER: OnceLock<Supplier> = OnceLock::new();

const LABEL_CHARS: usize = 60;

/// A handle on a network's weights. Two are equal if they came from one loading.
#[derive(Clone)]
pub struct Network(pub(super) Arc<Model>);

impl Network {
    /// Of both files.
    pub const BUILT_IN_BYTES: usize = SMALL.len() + LARGE.len();

    /// The one that plays on this size. It is unpacked on first use, to keep start-up short.
    pub fn built_in(size: Size) -> &'static Self {
        static NETWORKS: [LazyLock<Network>; 2] = [
            LazyLock::new(|| Network::unpack("small.net", SMALL)),
            LazyLock::new(|| Network::unpack("large.net", LARGE)),
        ];
        &NETWORKS[usize::from(size > Size::NINE)]
    }

    /// A build with `--cfg supplied_networks` holds neither built-in network, so that a page
    /// need not wait for them. It asks `supplier` for each when it is first used.
    pub fn supply_built_in(supplier: Supplier) {
        SUPPLIER.get_or_init(|| supplier);
    }

    #[inline(always)]
    fn unpack(name: &str, included: &[u8]) -> Self {
        let network = if cfg!(supplied_networks) {
            Self::read(SUPPLIER.get().expect("such a build names a supplier")(name).as_slice())
        } else {
            Self::read(included)
        };
        network.expect("a test reads it")
    }

    /// Reads a network file of either family, which may be compressed with gzip.
    pub fn read(mut file: impl Read) -> Result<Self, BadNetwork> {
        formats::read(&mut file).map(Arc::new).map(Self)
    }

    /// That of its file's format.
    pub fn version(&self) -> usize {
        self.0.version
    }

    pub fn is_katagos(&self) -> bool {
        matches!(self.0.family, Family::KataGo { .. })
    }

    /// Threads can share one evaluation of such a network.
    pub fn is_transformer(&self) -> bool {
        self.0.is_transformer()
    }

    pub fn cost(&self) -> Cost {
        Cost::of(&self.0)
    }

    /// Its name as one short word of letters, digits and hyphens, which is text in any output.
    pub fn label(&self) -> String {
        let plain = |c: char| if c.is_ascii_alphanumeric() { c } else { '-' };
        self.0.name.chars().map(plain).take(LABEL_CHARS).collect()
    }
}

impl PartialEq for Network {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl fmt::Display for Network {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.name)
    }
}

impl fmt::Debug for Network {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
