//! Text reduced to hashed runs of words, which survive changes of case, spacing, markup and quoting.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::{Captures, Regex};
use unicode_normalization::{UnicodeNormalization, is_nfkc};
use xxhash_rust::xxh3::xxh3_64;

/// The words in a run: enough that two writers seldom share one by chance.
pub const RUN: usize = 5;

/// The hash of one word, in lower case.
pub type Word = u64;

/// The hash of a run of words.
pub type Fingerprint = u64;

/// Agents write articles inside string literals, where a line break is still `\n` after the JSON is decoded.
static ESCAPE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\\+(?:[nrt]|u([0-9a-fA-F]{4}))").expect("a valid pattern"));

/// What a reader does not see: link destinations, reference labels, footnote marks and tags. Addresses go too.
static UNSEEN: LazyLock<Regex> = LazyLock::new(|| {
    let destination = r#"\]\([^ \n()]*(?:\([^ \n()]*\)[^ \n()]*)*(?: "[^"\n]*")?\)"#;
    let rest = r#"\]\[[^\]\n]*\]|\[\^[^\] \n]*\]|</?[a-zA-Z][^<>\n]*>|https?://[^ \t\n"<>\]]+"#;
    Regex::new(&format!("{destination}|{rest}")).expect("a valid pattern")
});

pub fn words(text: &str) -> Vec<Word> {
    let mut words = Vec::new();
    read_words(text, |word, _| words.push(word));
    words
}

/// Each run in a passage, in order, with its length. A passage shorter than a run is one run.
pub fn runs(words: &[Word]) -> impl Iterator<Item = (Fingerprint, usize)> {
    words.windows(RUN.min(words.len()).max(1)).map(|run| (fingerprint(run), run.len()))
}

/// Every fingerprint that a passage taken from `text` could have, sorted.
///
/// Besides the runs, these are the shorter phrases that the text sets apart, as it would a title.
pub fn of_output(text: &str) -> Vec<Fingerprint> {
    let (mut words, mut edges) = (Vec::new(), Vec::new());
    read_words(text, |word, set_apart| {
        if set_apart {
            edges.push(words.len());
        }
        words.push(word);
    });
    edges.push(words.len());
    let mut all: Vec<_> = words.windows(RUN).map(fingerprint).collect();
    for (index, &start) in edges.iter().enumerate() {
        let ends = edges[index + 1..].iter().take_while(|&&end| end - start < RUN);
        all.extend(ends.map(|&end| fingerprint(&words[start..end])));
    }
    all.sort_unstable();
    all.dedup();
    all
}

fn fingerprint(run: &[Word]) -> Fingerprint {
    let mut bytes = [[0; 8]; RUN];
    for (slot, word) in bytes.iter_mut().zip(run) {
        *slot = word.to_le_bytes();
    }
    xxh3_64(bytes[..run.len()].as_flattened())
}

/// Calls `found` with each word, and whether a line break, a quotation mark or the like comes before it.
fn read_words(text: &str, mut found: impl FnMut(Word, bool)) {
    let text = if text.contains('\\') { ESCAPE.replace_all(text, unescape) } else { Cow::Borrowed(text) };
    let has_markup = text.contains(']') || text.contains('<') || text.contains("://");
    let text = if has_markup { UNSEEN.replace_all(&text, "]") } else { Cow::Borrowed(&*text) };
    let text = htmlize::unescape(text);
    let text = if text.is_ascii() || is_nfkc(&text) { text } else { Cow::Owned(text.nfkc().collect()) };

    let (mut word, mut set_apart) = (String::new(), true);
    for c in text.chars().chain(['\n']) {
        if c.is_ascii_alphanumeric() {
            word.push(c.to_ascii_lowercase());
            continue;
        }
        if c.is_alphanumeric() {
            word.extend(c.to_lowercase());
            if !is_written_without_spaces(c) {
                continue;
            }
        }
        if !word.is_empty() {
            found(xxh3_64(word.as_bytes()), set_apart);
            // The number of a list's item is no part of the item.
            set_apart &= matches!(c, '.' | ')') && word.bytes().all(|byte| byte.is_ascii_digit());
            word.clear();
        }
        set_apart |=
            matches!(c, '\n' | ':' | '=' | '*' | '#' | '|' | '[' | ']' | '`' | '\'' | '"' | '“' | '”' | '«' | '»');
    }
}

fn unescape(escape: &Captures<'_>) -> String {
    let code = escape.get(1).and_then(|digits| u32::from_str_radix(digits.as_str(), 16).ok());
    code.map_or('\n', |code| char::from_u32(code).unwrap_or(' ')).into()
}

/// Thai, Lao, kana and ideographs, where each character has to serve as a word.
fn is_written_without_spaces(c: char) -> bool {
    matches!(c, '\u{e00}'..='\u{eff}' | '\u{3040}'..='\u{30ff}' | '\u{3400}'..='\u{9fff}')
}

#[cfg(test)]
mod tests {
    use super::*;

    fn covers(output: &str, passage: &str) -> bool {
        let known = of_output(output);
        runs(&words(passage)).all(|(run, _)| known.contains(&run))
    }

    #[test]
    fn markup_and_quoting_do_not_hide_a_passage() {
        let passage = "El tráfico cayó un 12 % en marzo, según el ayuntamiento.";
        for output in [
            "El **tráfico** [cayó un 12 %](https://example.org/a_(b) \"nota\") en\nmarzo[^1], según el ayuntamiento.",
            "El tráfico [cayó un 12 %](/datos/marzo) en marzo, según el ayuntamiento.",
            "El tráfico <em>cayó</em> un 12 % en marzo, según el ayuntamiento.",
            "<p>EL TR&Aacute;FICO <a href=\"/x\">cayó</a> un 12&nbsp;% en marzo, según [el ayuntamiento][1]</p>",
            r#"f.write("Antes.\n\nEl tr\u00e1fico cay\u00f3 un 12 % en marzo,\nseg\u00fan el ayuntamiento.")"#,
            "+El tra\u{301}fico cayo\u{301} un 12 % en marzo,\r\n+según el ayuntamiento.",
        ] {
            assert!(covers(output, passage), "{output}");
        }
        assert!(!covers("El tráfico subió un 12 % en marzo, según el ayuntamiento.", passage));
    }

    #[test]
    fn a_short_title_counts_only_where_the_output_sets_it_apart() {
        for output in
            ["Colas: guía breve", "Propongo «Colas: guía breve» como titular", "title: 'Colas: guía breve'\nx"]
        {
            assert!(covers(output, "Colas: guía breve"), "{output}");
        }
        assert!(!covers("The council discussed buses, bike lanes, and parking.", "Bike lanes"));
    }

    #[test]
    fn a_lists_number_is_no_part_of_its_item_and_any_other_opening_is() {
        assert!(["1. Bike lanes", "12) Bike lanes"].into_iter().all(|output| covers(output, "Bike lanes")));
        assert!(!["12 bike lanes", "Approx. bike lanes"].into_iter().any(|output| covers(output, "Bike lanes")));
    }

    #[test]
    fn text_without_spaces_has_runs_too() {
        assert!(covers("前言部分市议会周二批准了新的预算其余内容", "市议会周二批准了新的预算"));
    }
}
