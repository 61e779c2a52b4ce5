//! What holds for any number and any text.

use copydesk::domain::article::Article;
use copydesk::domain::check::figures;
use copydesk::domain::figure::FigureRules;
use copydesk::domain::finding::Verdict;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use super::{TODAY, against};

/// A language, its mark between thousands, and its decimal mark.
#[rustfmt::skip]
const STYLES: &[(&str, &str, char)] = &[
    ("en", ",", '.'), ("en", "", '.'), ("es", ".", ','), ("es", ",", '.'), ("pt", " ", ','), ("fr", "\u{202F}", ','),
    ("de", ".", ','), ("de", "'", '.'),
];

fn written(cents: u64, group: &str, point: char) -> String {
    let whole = (cents / 100).to_string();
    let groups: Vec<_> = whole.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect();
    format!("{}{point}{:02}", groups.join(group), cents % 100)
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(3), failure_persistence: None, ..Default::default() })]

    #[test]
    fn a_number_reads_back_in_any_style_and_not_with_a_digit_changed(
        cents in 0..1_000_000_000_000_u64, (lang, group, point) in select(STYLES), place in 0..12_u32,
    ) {
        let source = format!("Total: {}", written(cents, "", '.'));
        let verdict = |cents| against(lang, &format!("Total: {}", written(cents, group, point)), &source).verdict();
        prop_assert_eq!(verdict(cents), Verdict::Pass);
        prop_assert_eq!(verdict(cents + 10_u64.pow(place)), Verdict::Fail);
    }

    #[test]
    fn spans_lie_on_character_boundaries(body in "([0-9]{1,4}|[ .,%$*`\n|:é€７½²-]|&#52;|<b>|<sup>|May|mil|\\PC){0,40}") {
        let article = Article::parse(&format!("---\ntitle: Draft\n---\nText\n\n{body}"), "draft.md");
        prop_assume!(article.is_ok());
        let article = article.unwrap();
        for figure in figures::explain(&article, &[], &FigureRules::default(), TODAY) {
            prop_assert!(article.text.get(figure.span.range()).is_some_and(|text| !text.is_empty()));
        }
    }
}
