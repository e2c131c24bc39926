//! Which network a profile searches with, and for how many visits.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use super::*;
use crate::engine::installed::{Installed, NetworkSource};
use crate::network::Cost;

/// A network that claims to cost as much as b10c384.
struct Costly {
    network: Network,
    is_read: AtomicBool,
}

impl NetworkSource for Costly {
    fn cost(&self) -> Cost {
        Cost { products_per_point: 16_000_000 }
    }

    fn network(&self) -> Option<&Network> {
        self.is_read.store(true, Relaxed);
        Some(&self.network)
    }

    fn network_if_ready(&self) -> Option<&Network> {
        self.is_read.swap(true, Relaxed).then_some(&self.network)
    }
}

fn with_installed(level: Level) -> (Settings, Arc<Costly>) {
    let network = Network::read(&include_bytes!("../../network/built_in/small.net")[..]).unwrap();
    let source = Arc::new(Costly { network, is_read: AtomicBool::new(false) });
    let mut settings =
        Settings { level, installed: Some(Installed(source.clone())), ..Settings::default() };
    settings.tuning.network_backend = crate::network::Backend::Portable;
    (settings, source)
}

#[test]
fn the_installed_network_is_used_if_the_time_allows_enough_evaluations() {
    let (settings, source) = with_installed(Level::Max);
    // An evaluation takes 0.58 s on 19×19, and 0.13 s on 9×9.
    for (size, seconds, expected) in [
        (Size::MAX, 1.0, false),
        (Size::NINE, 0.2, false),
        (Size::MAX, 1.5, true),
        (Size::NINE, 0.3, true),
    ] {
        let time = Some(Duration::from_secs_f32(seconds));
        let profile = Profile::for_turns(&settings, size).with_effort(None, time);
        assert_eq!(profile.network(&settings, size) == Some(&source.network), expected);
        assert_eq!(source.is_read.load(Relaxed), expected);
    }
    let reads_in =
        |seconds| settings.reading_network(Size::MAX, Some(Duration::from_secs(seconds)));
    assert_eq!([reads_in(5), reads_in(60)], [Network::built_in(Size::MAX), &source.network]);
}

#[test]
fn a_clock_does_not_wait_for_the_installed_network() {
    let (settings, source) = with_installed(Level::Max);
    let time = Duration::from_secs(10);
    let profile =
        Profile::for_turns(&settings, Size::MAX).on_clock(Allowance { usual: time, most: time });
    assert_eq!(profile.network(&settings, Size::MAX), Some(Network::built_in(Size::MAX)));
    assert_eq!(profile.network(&settings, Size::MAX), Some(&source.network));
}

#[test]
fn a_hint_does_not_give_the_installed_network_a_count_of_playouts() {
    let (settings, source) = with_installed(Level::Hard);
    let settings = Settings { playouts: Some(80_000), ..settings };
    let hint = Profile::for_advice(&settings, Size::MAX);
    assert_eq!(hint.network(&settings, Size::MAX), Some(Network::built_in(Size::MAX)));
    assert_eq!(hint.without_limits().network(&settings, Size::MAX), Some(&source.network));
}

#[test]
fn only_a_level_s_own_count_shrinks_and_only_for_a_costlier_network() {
    let advice = |size| Profile::for_advice(&Settings::default(), size);
    for size in (2..=19).map(|side| Size::new(side).unwrap()) {
        assert_eq!(
            advice(size).limits_with(Some(Network::built_in(size)), size),
            advice(size).limits
        );
    }
    let visits = |profile: Profile| {
        profile.limits_with(Some(Network::built_in(Size::MAX)), Size::NINE).playouts.unwrap()
    };
    assert!((1000..5000).contains(&visits(advice(Size::NINE))));
    assert_eq!(visits(advice(Size::NINE).with_effort(Some(7407), None)), 7407);
}
