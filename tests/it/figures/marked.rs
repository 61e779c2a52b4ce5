//! Sentences that show how they must be read: `[a figure to check]`, `{a name}`, `<a skipped number>`.

use copydesk::domain::check::figures;
use copydesk::domain::figure::{FigureRules, Status};

use super::{TODAY, linking};

const MARKS: [char; 6] = ['[', ']', '{', '}', '<', '>'];

/// Each sentence holds the marked figures and no others.
#[track_caller]
pub fn assert_read(lang: &str, sentences: &[&str]) {
    let misread = |sentence: &&str| {
        let marks: Vec<_> = sentence.match_indices(MARKS).map(|(at, _)| at).collect();
        let expected: Vec<_> = marks.chunks(2).map(|pair| &sentence[pair[0]..=pair[1]]).collect();
        let read = read(lang, &sentence.replace(MARKS, ""));
        (read != expected).then(|| format!("{sentence:?} was read as {read:?}"))
    };
    let misread: Vec<_> = sentences.iter().filter_map(misread).collect();
    assert!(misread.is_empty(), "{}", misread.join("\n"));
}

fn read(lang: &str, draft: &str) -> Vec<String> {
    let report = figures::explain(&linking(lang, draft), &[], &FigureRules::default(), TODAY);
    let marked = report.iter().map(|figure| match figure.status {
        Status::UnknownName => format!("{{{}}}", figure.text),
        Status::Skipped => format!("<{}>", figure.text),
        _ => format!("[{}]", figure.text),
    });
    marked.collect()
}
