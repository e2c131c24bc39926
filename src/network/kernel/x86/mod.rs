//! AVX2 and AVX-512, each with and without VNNI, and AMX.
//!
//! The vector types are private, and only [`Detected::run`] hands one to other code. So wherever
//! one is used, the processor is known to have its instructions.

mod amx;
mod avx2;
mod avx512;

use avx2::Halves;
use avx512::Whole;

use super::vector::{Kernel, TileProduct};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Instructions {
    Avx2,
    Vnni256,
    Avx512,
    Vnni512,
    Amx,
}

/// Proof that the processor has the instructions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Detected(Instructions);

/// Slowest first.
pub fn detect() -> impl Iterator<Item = Detected> {
    let avx2 = is_x86_feature_detected!("avx2") && is_x86_feature_detected!("fma");
    let avx512 = is_x86_feature_detected!("avx512f")
        && is_x86_feature_detected!("avx512bw")
        && is_x86_feature_detected!("avx512vl");
    let vnni512 = avx512 && is_x86_feature_detected!("avx512vnni");
    let found = [
        (Instructions::Avx2, avx2),
        (Instructions::Vnni256, avx2 && is_x86_feature_detected!("avxvnni")),
        (Instructions::Avx512, avx512),
        (Instructions::Vnni512, vnni512),
        (Instructions::Amx, vnni512 && amx::is_present()),
    ];
    found.into_iter().filter_map(|(instructions, found)| found.then_some(Detected(instructions)))
}

impl Detected {
    pub fn name(self) -> &'static str {
        match self.0 {
            Instructions::Avx2 => "avx2",
            Instructions::Vnni256 => "avx-vnni",
            Instructions::Avx512 => "avx512",
            Instructions::Vnni512 => "avx512-vnni",
            Instructions::Amx => "amx",
        }
    }

    pub fn tile_product(self) -> Option<TileProduct> {
        if self.0 == Instructions::Amx { amx::product() } else { None }
    }

    pub fn run(self, kernel: impl Kernel) {
        #[target_feature(enable = "avx2,fma")]
        fn avx2(kernel: impl Kernel) {
            kernel.run::<Halves<false>>();
        }
        #[target_feature(enable = "avx2,fma,avxvnni")]
        fn vnni256(kernel: impl Kernel) {
            kernel.run::<Halves<true>>();
        }
        #[target_feature(enable = "avx512f,avx512bw,avx512vl")]
        fn avx512(kernel: impl Kernel) {
            kernel.run::<Whole<false>>();
        }
        #[target_feature(enable = "avx512f,avx512bw,avx512vl,avx512vnni")]
        fn vnni512(kernel: impl Kernel) {
            kernel.run::<Whole<true>>();
        }
        // SAFETY: `detect` found every feature that the chosen function turns on.
        unsafe {
            match self.0 {
                Instructions::Avx2 => avx2(kernel),
                Instructions::Vnni256 => vnni256(kernel),
                Instructions::Avx512 => avx512(kernel),
                Instructions::Vnni512 | Instructions::Amx => vnni512(kernel),
            }
        }
    }
}
