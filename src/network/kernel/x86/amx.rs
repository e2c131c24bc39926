//! Intel's matrix unit, which multiplies whole tiles of sixteen rows of 64 bytes.
//!
//! Stable Rust has neither intrinsics for it nor a way to detect it.

use std::arch::asm;
use std::arch::x86_64::{__cpuid_count, _xgetbv};
use std::sync::LazyLock;

use crate::network::kernel::{Aligned, LANES, TileProduct};

/// The bit for the tiles' contents, in the state that the system saves.
const TILE_DATA: u64 = 18;

/// Only for a processor that has AVX-512, and so the instructions that ask.
pub fn is_present() -> bool {
    static ANSWER: LazyLock<bool> = LazyLock::new(|| {
        const TILES_OF_BYTES: u32 = 0b11 << 24;
        // SAFETY: see above.
        let (features, saved) = unsafe { (__cpuid_count(7, 0).edx, _xgetbv(0)) };
        features & TILES_OF_BYTES == TILES_OF_BYTES && saved >> TILE_DATA & 1 == 1
    });
    cfg!(target_os = "linux") && *ANSWER
}

/// Linux lets a process use the tiles once it has asked, and may refuse.
pub fn product() -> Option<TileProduct> {
    static IS_ALLOWED: LazyLock<bool> = LazyLock::new(|| {
        const ARCH_PRCTL: i64 = 158;
        const REQUEST_PERMISSION: u64 = 0x1023;
        let status: i64;
        // SAFETY: this is Linux, where the call changes no memory of ours.
        unsafe {
            asm!(
                "syscall",
                inlateout("rax") ARCH_PRCTL => status, in("rdi") REQUEST_PERMISSION, in("rsi") TILE_DATA,
                out("rcx") _, out("r11") _, options(nostack),
            );
        }
        status == 0
    });
    (is_present() && *IS_ALLOWED).then_some(multiply)
}

/// Makes all eight tiles full-sized, unless they are so on this thread already.
fn configure() {
    let (mut wanted, mut found) = ([0u8; 64], [0u8; 64]);
    wanted[0] = 1;
    for tile in 0..8 {
        (wanted[16 + 2 * tile], wanted[48 + tile]) = (size_of::<Aligned>() as u8, LANES as u8);
    }
    // SAFETY: `product` found the unit. Both instructions take 64 bytes.
    unsafe {
        asm!("sttilecfg [{}]", in(reg) found.as_mut_ptr(), options(nostack));
        if found != wanted {
            asm!("ldtilecfg [{}]", in(reg) wanted.as_ptr(), options(nostack, readonly));
        }
    }
}

/// Four tiles of sums at a time hide the latency of a product.
fn multiply(weights: &[Aligned<u32>], inputs: &[Aligned<u32>], sums: &mut [Aligned<u32>]) {
    const ROW: usize = size_of::<Aligned>();
    configure();
    let (inputs, weights) = (inputs.as_chunks::<LANES>().0, weights.as_chunks::<LANES>().0);
    let fours = sums.as_chunks_mut::<LANES>().0.chunks_mut(4);
    for (sums, weights) in fours.zip(weights.chunks(4 * inputs.len())) {
        // The code for one panel, in the tile of its number, with its weights in `$spare`.
        macro_rules! for_panels {
            ($step:ident) => {
                $step!(0, "tmm4");
                $step!(1, "tmm5");
                $step!(2, "tmm6");
                $step!(3, "tmm4");
            };
        }
        // SAFETY: the tiles are configured, and each address is that of a whole tile. The compiler
        // keeps nothing in them, and leaves these blocks in order.
        unsafe {
            asm!(
                "tilezero tmm0",
                "tilezero tmm1",
                "tilezero tmm2",
                "tilezero tmm3",
                options(nostack)
            );
            for (block, tile) in inputs.iter().enumerate() {
                asm!("tileloadd tmm7, [{} + {}]", in(reg) tile, in(reg) ROW, options(nostack));
                macro_rules! add_product {
                    ($panel:literal, $spare:literal) => {
                        if let Some(tile) = weights.get($panel * inputs.len() + block) {
                            asm!(
                                concat!("tileloaddt1 ", $spare, ", [{} + {}]"),
                                concat!("tdpbsud tmm", $panel, ", ", $spare, ", tmm7"),
                                in(reg) tile, in(reg) ROW, options(nostack),
                            );
                        }
                    };
                }
                for_panels!(add_product);
            }
            macro_rules! store {
                ($panel:literal, $spare:literal) => {
                    if let Some(tile) = sums.get_mut($panel) {
                        asm!(
                            concat!("tilestored [{} + {}], tmm", $panel),
                            in(reg) tile, in(reg) ROW, options(nostack),
                        );
                    }
                };
            }
            for_panels!(store);
        }
    }
}
