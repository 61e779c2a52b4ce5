//! URLs written as plain text.

use crate::domain::span::Span;

/// Every `http://` or `https://` address in `text`, without the punctuation of the sentence round it.
pub fn bare(text: &str) -> Vec<Span> {
    let mut found: Vec<Span> = Vec::new();
    for (colon, _) in text.match_indices("://") {
        let scheme_before = |scheme: &str| {
            let start = colon.checked_sub(scheme.len())?;
            text.get(start..colon)?.eq_ignore_ascii_case(scheme).then_some(start)
        };
        let Some(start) = scheme_before("https").or_else(|| scheme_before("http")) else { continue };
        if found.last().is_some_and(|last| start < last.end) {
            continue;
        }
        let end = start + address(&text[start..]).len();
        if end > colon + "://".len() {
            found.push(Span::new(start, end));
        }
    }
    found
}

/// The address that `text` begins with. A bracket belongs to it if it was opened there.
pub fn address(text: &str) -> &str {
    let mut open = 0_usize;
    let end = text.find(|c: char| match c {
        '(' | '[' => {
            open += 1;
            false
        }
        ')' | ']' if open > 0 => {
            open -= 1;
            false
        }
        _ => c.is_whitespace() || ")]<>\"«»“”".contains(c),
    });
    text[..end.unwrap_or(text.len())].trim_end_matches(['.', ',', ';', ':', '!', '?', '\'', '’', '…', '*'])
}
