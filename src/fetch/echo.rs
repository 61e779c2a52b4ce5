//! A number that the URL's own query put on a page says nothing about the world.

use rustc_hash::FxHashSet;
use url::Url;

/// `text` without the numbers that are in the query of any of `urls`.
pub fn without_echoes(text: String, urls: &[&Url]) -> String {
    let mut asked = FxHashSet::default();
    for (key, value) in urls.iter().flat_map(|url| url.query_pairs()) {
        if !only_selects(&key, &value) {
            asked.extend([&key, &value].into_iter().flat_map(|part| pieces(part)).filter_map(digits));
        }
    }
    if asked.is_empty() {
        return text;
    }
    pieces(&text).map(|piece| if digits(piece).is_some_and(|it| asked.contains(&it)) { "…" } else { piece }).collect()
}

/// Parameters that track a visit or choose among pages. Their values are on many pages by chance.
fn only_selects(key: &str, value: &str) -> bool {
    let key = key.to_ascii_lowercase();
    let is_year = value.len() == 4 && (value.starts_with("19") || value.starts_with("20"));
    key.starts_with("utm_")
        || matches!(key.as_str(), "gclid" | "fbclid" | "mc_cid" | "mc_eid")
        || (value.len() == 1 && value.parse::<u8>().is_ok())
        || (is_year && matches!(key.as_str(), "year" | "date" | "time" | "anio" | "ano" | "annee" | "jahr"))
}

/// A page may group the digits that it was sent, so numbers are compared by digits alone.
fn digits(piece: &str) -> Option<String> {
    piece.starts_with(char::is_numeric).then(|| piece.replace(['.', ','], ""))
}

/// Cuts `text` into numerals, with the separators inside them, and the stretches between.
fn pieces(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let end = if text.chars().next()?.is_numeric() {
            let continues = |at: usize, c: char| {
                c.is_numeric() || (matches!(c, '.' | ',') && text[at + 1..].starts_with(char::is_numeric))
            };
            text.char_indices().find(|&(at, c)| !continues(at, c)).map(|(at, _)| at)
        } else {
            text.find(char::is_numeric)
        };
        let (piece, rest) = text.split_at(end.unwrap_or(text.len()));
        text = rest;
        Some(piece)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn left(query: &str, text: &str) -> String {
        without_echoes(text.to_owned(), &[&format!("https://news.example/a?{query}").parse().unwrap()])
    }

    #[test]
    fn only_the_number_that_was_sent_is_removed() {
        assert_eq!(left("msg=87%25+of+8400", "87% of 8,400, not 187 or 87.5."), "…% of …, not 187 or 87.5.");
    }

    #[test]
    fn tracking_and_paging_remove_nothing() {
        let text = "In 2023, 2 of 40 closed.";
        assert_eq!(left("utm_campaign=40&page=2&year=2023", text), text);
    }
}
