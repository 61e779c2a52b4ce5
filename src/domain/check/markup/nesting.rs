//! kramdown reads no Markdown inside an HTML element, so a code block there is not escaped.

use super::tag::Tag;

/// Follows which elements are open. Offsets must be given in order.
pub struct Nesting<'t> {
    text: &'t str,
    open: Vec<Element>,
    read_to: usize,
    in_comment: bool,
}

struct Element {
    name: String,
    /// `markdown="1"` tells kramdown to go on reading Markdown.
    is_raw: bool,
    /// One that opens in the middle of a sentence ends with its paragraph.
    is_inline: bool,
}

impl<'t> Nesting<'t> {
    pub fn new(text: &'t str, start: usize) -> Self {
        Self { text, open: Vec::new(), read_to: start, in_comment: false }
    }

    pub fn open(&mut self, tag: &Tag, start: usize) {
        self.read_to = self.read_to.max(start + tag.length);
        if tag.can_have_content && !self.in_comment {
            let before = self.text[..start].chars().rev().take_while(|c| *c != '\n').take(80);
            let in_sentence = before.take_while(|c| !matches!(c, '>' | ':')).any(char::is_alphabetic);
            let is_inline = in_sentence && self.open.last().is_none_or(|parent| parent.is_inline || !parent.is_raw);
            let is_raw =
                !matches!(tag.attribute("markdown"), Some("1" | "block")) || tag.name != "div" && tag.name != "details";
            self.open.push(Element { name: tag.name.clone(), is_raw, is_inline });
        }
    }

    pub fn is_raw_at(&mut self, offset: usize) -> bool {
        let unread = &self.text[self.read_to.min(offset)..offset];
        for at in memchr::memchr3_iter(b'<', b'>', b'\n', unread.as_bytes()) {
            let (before, rest) = unread.split_at(at);
            if self.in_comment {
                self.in_comment = !(rest.starts_with('>') && before.ends_with("--"));
            } else if rest.starts_with("<!--") {
                // In a code sample this opens nothing, and it matters only while an element is open.
                self.in_comment = !self.open.is_empty();
            } else if rest.starts_with("\n\n") {
                while self.open.pop_if(|element| element.is_inline).is_some() {}
            } else if let Some(end_tag) = rest.strip_prefix("</") {
                self.open.pop_if(|element| closes(end_tag, &element.name));
            }
        }
        self.read_to = self.read_to.max(offset);
        self.open.last().is_some_and(|element| element.is_raw)
    }
}

fn closes(end_tag: &str, name: &str) -> bool {
    end_tag
        .split_at_checked(name.len())
        .is_some_and(|(written, rest)| written.eq_ignore_ascii_case(name) && rest.starts_with('>'))
}
