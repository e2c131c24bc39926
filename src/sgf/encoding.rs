//! Which character encodings a file may be in.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{
    BIG5, Encoding, GBK, ISO_2022_JP, SHIFT_JIS, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252,
};

/// The detector is slow, and sure of itself long before this many bytes.
const SAMPLE_BYTES: usize = 1 << 16;

/// The encodings worth trying, likeliest first. There is at least one.
pub(super) fn candidates(bytes: &[u8]) -> Vec<&'static Encoding> {
    if let Some(certain) = self_evident(bytes) {
        return vec![certain];
    }
    // In the first three, half of a character can look like a backslash or a bracket.
    let others = [SHIFT_JIS, GBK, BIG5, WINDOWS_1252];
    let mut found = Vec::new();
    for encoding in declared(bytes).into_iter().chain([detected(bytes)]).chain(others) {
        let fits = || encoding.decode_without_bom_handling_and_without_replacement(bytes).is_some();
        if !found.contains(&encoding) && fits() {
            found.push(encoding);
        }
    }
    found
}

/// What the bytes show by themselves. This outranks `CA`, which editors leave stale.
fn self_evident(bytes: &[u8]) -> Option<&'static Encoding> {
    match (Encoding::for_bom(bytes), bytes) {
        (Some((marked, _)), _) => Some(marked),
        (_, [1..=127, 0, 1..=127, 0, ..]) => Some(UTF_16LE),
        (_, [0, 1..=127, 0, 1..=127, ..]) => Some(UTF_16BE),
        _ if bytes.is_ascii() && bytes.windows(3).any(|three| three == b"\x1b$B") => {
            Some(ISO_2022_JP)
        }
        _ => is_mostly_utf8(bytes).then_some(UTF_8),
    }
}

/// Allows for servers that cut a name off in the middle of a character.
fn is_mostly_utf8(bytes: &[u8]) -> bool {
    let (mut sound, mut broken) = (0, 0);
    for chunk in bytes.utf8_chunks() {
        sound += chunk.valid().chars().filter(|c| !c.is_ascii()).count();
        broken += usize::from(!chunk.invalid().is_empty());
    }
    sound >= 4 * broken
}

fn declared(bytes: &[u8]) -> Option<&'static Encoding> {
    let start = bytes.windows(3).position(|three| three == b"CA[")? + 3;
    let label = bytes[start..].split(|&byte| byte == b']').next()?;
    Encoding::for_label_no_replacement(label).filter(|named| named.is_ascii_compatible())
}

fn detected(bytes: &[u8]) -> &'static Encoding {
    let rest = &bytes[Encoding::ascii_valid_up_to(bytes).saturating_sub(16)..];
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(&rest[..rest.len().min(SAMPLE_BYTES)], rest.len() <= SAMPLE_BYTES);
    detector.guess(None, Utf8Detection::Deny)
}
