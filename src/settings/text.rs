//! Text as editors save it, made plain.

/// Decodes UTF-8, or UTF-16 or UTF-32 in either byte order, with or without a byte-order mark.
/// Line ends become `\n`, unusual spaces become plain ones, and invisible marks go.
///
/// Bytes of any other encoding can stand only in comments, and are replaced.
pub(crate) fn plain(bytes: &[u8]) -> String {
    decode(bytes)
        .replace("\r\n", "\n")
        .chars()
        .filter_map(|c| match c {
            '\r' | '\n' | '\u{85}' | '\u{2028}' | '\u{2029}' => Some('\n'),
            '\0' | '\u{1a}' | '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}' => None,
            c if c.is_whitespace() => Some(' '),
            c => Some(c),
        })
        .collect()
}

fn decode(bytes: &[u8]) -> String {
    let utf16 = |unit: fn([u8; 2]) -> u16| {
        let units: Vec<u16> = bytes.as_chunks().0.iter().copied().map(unit).collect();
        String::from_utf16_lossy(&units)
    };
    let utf32 = |unit: fn([u8; 4]) -> u32| {
        let units = bytes.as_chunks().0.iter().copied().map(unit);
        units.filter_map(char::from_u32).collect()
    };
    // Without a mark, the zeros round the first letter, which is ASCII, tell the encoding.
    match bytes {
        [0xff, 0xfe, 0, 0, ..] | [_, 0, 0, 0, ..] => utf32(u32::from_le_bytes),
        [0, 0, ..] => utf32(u32::from_be_bytes),
        [0xff, 0xfe, ..] | [_, 0, ..] => utf16(u16::from_le_bytes),
        [0xfe, 0xff, ..] | [0, _, ..] => utf16(u16::from_be_bytes),
        _ => String::from_utf8_lossy(bytes).into_owned(),
    }
}
