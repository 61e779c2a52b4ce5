//! An article as the words that someone wrote, passage by passage.

use std::ops::Range;

use super::fingerprint::{self, Fingerprint, Word};
use crate::domain::article::Article;
use crate::domain::article::prose::BlockKind;
use crate::domain::span::Span;

#[derive(Clone, Debug, Default)]
pub struct Wording {
    pub passages: Vec<Passage>,
    words: Vec<Word>,
}

#[derive(Clone, Debug)]
pub struct Passage {
    pub role: Role,
    pub span: Span,
    /// Its place among all the article's words. Never empty.
    pub words: Range<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Title,
    /// The description, or the text for a social post.
    Blurb,
    Block(BlockKind),
}

impl Wording {
    pub fn of(article: &Article) -> Self {
        let mut wording = Self::default();
        wording.add(Role::Title, article.title.span, &article.title.value);
        for field in article.description.iter().chain(&article.social) {
            wording.add(Role::Blurb, field.span, &field.value);
        }
        for block in &article.prose.blocks {
            wording.add(Role::Block(block.kind), block.span, &block.text);
        }
        wording
    }

    fn add(&mut self, role: Role, span: Span, text: &str) {
        let start = self.words.len();
        self.words.extend(fingerprint::words(text));
        if self.words.len() > start {
            self.passages.push(Passage { role, span, words: start..self.words.len() });
        }
    }

    pub fn word_count(&self) -> usize {
        self.words.len()
    }

    /// Every run, with the words that it covers. None crosses from one passage to the next.
    pub fn runs(&self) -> impl Iterator<Item = (Fingerprint, Range<usize>)> {
        self.passages.iter().flat_map(|passage| {
            let runs = fingerprint::runs(&self.words[passage.words.clone()]);
            runs.zip(passage.words.start..).map(|((run, length), start)| (run, start..start + length))
        })
    }
}
