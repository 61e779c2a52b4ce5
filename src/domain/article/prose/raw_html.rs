//! A fragment of raw HTML as a flat run of tags and text. Markdown hands over `<b>` and `</b>` apart.

use std::cell::RefCell;

use lol_html::{HtmlRewriter, Settings, doc_comments, doc_text, element};

use crate::domain::element::hides;
use crate::domain::span::Span;

pub enum Node {
    Open(Tag),
    Close(String),
    Text,
    Comment,
}

pub struct Tag {
    pub name: String,
    pub href: Option<String>,
    pub src: Option<String>,
    pub alt: Option<String>,
    /// What it holds is not shown.
    pub hides: bool,
}

/// The nodes of `html`, each with its range.
pub fn nodes(html: &str) -> Vec<(Node, Span)> {
    let found = RefCell::new(Vec::<(Node, Span)>::new());
    let settings = Settings::new()
        .with_strict(false)
        .append_element_content_handler(element!("*", |element| {
            let attribute = |name| element.get_attribute(name).map(|raw| htmlize::unescape_attribute(raw).into_owned());
            let name = element.tag_name();
            let hidden = element.attributes().iter().any(|it| hides(&it.name(), &it.value()));
            let hides = element.can_have_content() && (hidden || matches!(name.as_str(), "script" | "style"));
            let tag = Tag { name, href: attribute("href"), src: attribute("src"), alt: attribute("alt"), hides };
            found.borrow_mut().push((Node::Open(tag), element.source_location().bytes().into()));
            Ok(())
        }))
        .append_document_content_handler(doc_comments!(|comment| {
            found.borrow_mut().push((Node::Comment, comment.source_location().bytes().into()));
            Ok(())
        }))
        .append_document_content_handler(doc_text!(|chunk| {
            let range = chunk.source_location().bytes();
            let mut found = found.borrow_mut();
            match found.last_mut() {
                _ if range.is_empty() => {}
                Some((Node::Text, span)) if span.end >= range.start => span.end = range.end,
                _ => found.push((Node::Text, range.into())),
            }
            Ok(())
        }));
    let mut parser = HtmlRewriter::new(settings, |_: &[u8]| {});
    if parser.write(html.as_bytes()).and_then(|()| parser.end()).is_err() {
        return vec![(Node::Text, Span::new(0, html.len()))];
    }
    with_end_tags(html, found.take())
}

/// The parser reports no end tag whose start it has not seen, but end tags are all that its reports leave out.
fn with_end_tags(html: &str, found: Vec<(Node, Span)>) -> Vec<(Node, Span)> {
    let mut nodes = Vec::with_capacity(found.len() * 2);
    let mut from = 0;
    for (node, span) in found.into_iter().chain([(Node::Comment, Span::new(html.len(), html.len()))]) {
        for tag in html.get(from..span.start).unwrap_or_default().split("</").skip(1) {
            let name = tag.split(|c: char| !c.is_ascii_alphanumeric()).next().unwrap_or_default();
            nodes.push((Node::Close(name.to_ascii_lowercase()), Span::new(from, span.start)));
        }
        from = span.end;
        nodes.push((node, span));
    }
    nodes
}
