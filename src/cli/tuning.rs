//! The environment variables by which a developer tries a change.

use std::error::Error;
use std::sync::Arc;

use kosumi::engine::Calibration;
use kosumi::search::{RaveWeights, Tuning};
use kosumi::{network, playout};

/// The ranks in the file that `KOSUMI_LADDER` names.
pub fn calibration_from_environment() -> Option<Calibration> {
    let text = std::fs::read_to_string(std::env::var_os("KOSUMI_LADDER")?);
    let calibration =
        text.map_err(|error| error.to_string()).and_then(|text| Calibration::parse(&text));
    calibration.inspect_err(|error| log::warn!("KOSUMI_LADDER: {error}")).ok()
}

/// The defaults, changed by `KOSUMI_TUNE`, `KOSUMI_WEIGHTS` and `KOSUMI_SIMD`. What cannot be used
/// gets a warning.
pub fn from_environment() -> Tuning {
    let mut tuning = Tuning::default();
    let changes = std::env::var("KOSUMI_TUNE").unwrap_or_default();
    for change in changes.split(',').filter(|change| !change.is_empty()) {
        let (name, value) = change.split_once('=').unwrap_or((change, ""));
        let fields = tuning.params.by_name(name).zip(tuning.katago_params.by_name(name));
        match (fields, value.parse::<f32>()) {
            (Some((own, katagos)), Ok(value)) if value.is_finite() && value >= 0.0 => {
                (*own, *katagos) = (value, value);
            }
            _ => log::warn!("KOSUMI_TUNE: {change:?} does not set a parameter to a number"),
        }
    }
    if let Some(path) = std::env::var_os("KOSUMI_WEIGHTS") {
        let read = || -> Result<_, Box<dyn Error>> {
            Ok(Arc::new(RaveWeights::parse(&std::fs::read_to_string(&path)?)?))
        };
        tuning.rave_weights =
            read().inspect_err(|error| log::warn!("KOSUMI_WEIGHTS: {error}")).ok();
    }
    if let Ok(wanted) = std::env::var("KOSUMI_SIMD") {
        let refuse =
            |user| log::warn!("KOSUMI_SIMD: on this processor {user} cannot use {wanted:?}");
        match playout::Backend::available().into_iter().find(|it| it.name() == wanted) {
            Some(backend) => tuning.playout_backend = backend,
            None => refuse("the playouts"),
        }
        match network::Backend::available().into_iter().find(|it| it.name() == wanted) {
            Some(backend) => tuning.network_backend = backend,
            None => refuse("the network"),
        }
    }
    tuning
}
