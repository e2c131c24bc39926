//! Bytes to text. SGF adds two things to that: `CA`, and brackets that must stay brackets.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8};

/// The detector is slow, and sure of itself long before this many bytes.
const SAMPLE_BYTES: usize = 1 << 16;
const LOOKAHEAD_BYTES: usize = 256;

pub(super) fn decode(bytes: &[u8]) -> String {
    // Editors leave `CA` stale, so it yields to a byte-order mark, to UTF-8 and to bytes that it
    // does not fit. A value may still end in half a character, where a server cut a name short.
    let is_evident = Encoding::for_bom(bytes).is_some() || str::from_utf8(bytes).is_ok();
    let fits = |text: &String| text.split('\u{fffd}').skip(1).all(|it| it.starts_with(']'));
    let declared = declared(bytes).filter(|_| !is_evident).map(|it| decode_as(it, bytes));
    declared.filter(fits).unwrap_or_else(|| decode_as(detected(bytes), bytes))
}

fn declared(bytes: &[u8]) -> Option<&'static Encoding> {
    let start = bytes.windows(3).position(|three| three == b"CA[")? + 3;
    let label = bytes[start..].split(|&byte| byte == b']').next()?;
    Encoding::for_label_no_replacement(label).filter(|named| named.is_ascii_compatible())
}

fn detected(bytes: &[u8]) -> &'static Encoding {
    let sample = &bytes[..bytes.len().min(Encoding::ascii_valid_up_to(bytes) + SAMPLE_BYTES)];
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Allow);
    detector.feed(sample, sample.len() == bytes.len());
    Encoding::for_bom(bytes).map_or(detector.guess(None, Utf8Detection::Allow), |(it, _)| it)
}

/// Decodes up to each bracket that is at risk, and goes on afresh from it.
fn decode_as(encoding: &'static Encoding, bytes: &[u8]) -> String {
    let is_at_risk = |&at: &usize| match bytes[..=at] {
        // The second half of a character, read by itself, can be a backslash.
        [.., 0x80..=0xff, b'\\', b']'] => encoding.is_single_byte(),
        // A lone first half can take the bracket for its second.
        [.., 0x80..=0xff, b']'] => encoding.is_ascii_compatible() && encoding != UTF_8,
        _ => false,
    };
    let brackets = (0..bytes.len()).filter(is_at_risk).filter(|at| is_sgf(&bytes[at + 1..]));
    let (mut text, mut start) = (String::with_capacity(bytes.len()), 0);
    for end in brackets.chain([bytes.len()]) {
        text += &encoding.decode(&bytes[start..end]).0;
        if end < bytes.len() && encoding.is_single_byte() && text.ends_with('\\') {
            text.push('\\');
        }
        start = end;
    }
    text
}

/// Whether the next property comes here, or the end of the file.
fn is_sgf(bytes: &[u8]) -> bool {
    let is_between = |byte: &&u8| b";()".contains(byte) || byte.is_ascii_whitespace();
    let between = bytes.iter().take(LOOKAHEAD_BYTES).take_while(is_between).count();
    matches!(bytes[between..], [] | [b'A'..=b'Z', b'[', ..] | [b'A'..=b'Z', b'A'..=b'Z', b'[', ..])
}
