//! Which vector code runs: the fastest, or the one that `KOSUMI_SIMD` names.

/// `available` is what this processor has for `user`, slowest first.
pub fn choose<Code: Copy>(
    user: &str,
    available: &[Code],
    name: fn(Code) -> &'static str,
) -> Option<Code> {
    let fastest = available.last().copied();
    let Ok(wanted) = std::env::var("KOSUMI_SIMD") else { return fastest };
    available.iter().copied().find(|&code| name(code) == wanted).or_else(|| {
        log::warn!("KOSUMI_SIMD: on this processor {user} cannot use {wanted:?}");
        fastest
    })
}
