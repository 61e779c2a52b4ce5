//! An article as HTML for its reviewer: each figure a button, and nothing that the article wrote able to act.

use std::fmt::Write;

use htmlize::{escape_attribute, escape_text};
use pulldown_cmark::{Event, HeadingLevel, Parser, Tag, TagEnd};
use url::Url;

use crate::domain::article::{Article, Image, image, prose};
use crate::domain::span::Span;

/// A figure in the text. Its evidence is in the popover `figure-N`, where N is its place among the marks.
pub struct Mark {
    pub span: Span,
    pub class: &'static str,
}

pub struct Marker<'a> {
    pub text: &'a str,
    /// In the order of the text, and not overlapping.
    pub marks: &'a [Mark],
}

impl Marker<'_> {
    /// `shown` is what the reader sees of `span`. Where markup makes the two differ, a mark covers all of it.
    pub fn mark(&self, shown: &str, span: Span) -> String {
        let first = self.marks.partition_point(|mark| mark.span.end <= span.start);
        let within = self.marks.iter().enumerate().skip(first).take_while(|(_, mark)| mark.span.start < span.end);
        let button = |index: usize, mark: &Mark, text: &str| {
            format!(
                r#"<button type="button" class="figure {}" popovertarget="figure-{index}">{}</button>"#,
                mark.class,
                escape_text(text)
            )
        };
        let Some(offset) = self.text.get(span.range()).and_then(|written| written.find(shown)) else {
            return within
                .take(1)
                .map(|(index, mark)| button(index, mark, shown))
                .next()
                .unwrap_or_else(|| escape_text(shown).into());
        };
        let (mut html, mut done, end) = (String::new(), span.start + offset, span.start + offset + shown.len());
        for (index, mark) in within {
            let (from, to) = (mark.span.start.clamp(done, end), mark.span.end.clamp(done, end));
            html += &escape_text(&self.text[done..from]);
            html += &button(index, mark, &self.text[from..to]);
            done = to;
        }
        html + &escape_text(&self.text[done..end])
    }

    /// `images_url` is where the revision's images are served, by their index.
    pub fn body(&self, article: &Article, images: &[Image], images_url: &str) -> String {
        let shift =
            |range: std::ops::Range<usize>| Span::new(range.start + article.body.start, range.end + article.body.start);
        let mut targets = Vec::new();
        let html = |html: String| Event::InlineHtml(html.into());
        let events =
            Parser::new_ext(article.body.of(self.text), prose::OPTIONS).into_offset_iter().map(|(event, range)| {
                match event {
                    Event::Text(text) => html(self.mark(&text, shift(range))),
                    Event::Code(text) => html(format!("<code>{}</code>", self.mark(&text, shift(range)))),
                    Event::Html(text) | Event::InlineHtml(text) => {
                        html(format!(r#"<code class="raw">{}</code>"#, self.mark(&text, shift(range))))
                    }
                    // A button may not stand in a link, so the link follows its text, and names its host.
                    Event::Start(Tag::Link { dest_url, .. }) => {
                        targets.push(dest_url);
                        html(r#"<span class="linked">"#.into())
                    }
                    Event::Start(Tag::Image { dest_url, .. }) => {
                        let index = image::path_of(&dest_url)
                            .and_then(|path| images.iter().position(|image| image.path == path));
                        targets.push(if index.is_some() { "".into() } else { dest_url });
                        let picture = index
                            .map(|index| format!(r#"<img src="{}/{index}" alt="">"#, escape_attribute(images_url)));
                        html(picture.unwrap_or_default() + r#"<span class="alt">"#)
                    }
                    Event::End(TagEnd::Link | TagEnd::Image) => {
                        html(format!("</span>{}", destination(&targets.pop().unwrap_or("".into()))))
                    }
                    // An article's ids and classes could pass for the desk's own.
                    Event::Start(Tag::Heading { level, .. }) => Event::Start(Tag::Heading {
                        level: level.max(HeadingLevel::H2),
                        id: None,
                        classes: Vec::new(),
                        attrs: Vec::new(),
                    }),
                    Event::End(TagEnd::Heading(level)) => Event::End(TagEnd::Heading(level.max(HeadingLevel::H2))),
                    Event::FootnoteReference(name) => html(format!("<sup>[{}]</sup>", escape_text(&*name))),
                    Event::Start(Tag::FootnoteDefinition(name)) => {
                        html(format!(r#"<div class="footnote"><sup>[{}]</sup>"#, escape_text(&*name)))
                    }
                    Event::End(TagEnd::FootnoteDefinition) => html("</div>".into()),
                    other => other,
                }
            });
        let mut body = String::new();
        pulldown_cmark::html::push_html(&mut body, events);
        body
    }
}

/// `target` as a link if it is on the web, and else as text.
pub fn destination(target: &str) -> String {
    let mut html = String::new();
    match Url::parse(target).ok().filter(|url| matches!(url.scheme(), "http" | "https")) {
        Some(url) => {
            let (href, host) = (escape_attribute(url.as_str()), escape_text(url.host_str().unwrap_or_default()));
            let _ = write!(html, r#" <a class="host" href="{href}" rel="noreferrer">{host}</a>"#);
        }
        None if target.is_empty() => {}
        None => _ = write!(html, r#" <span class="host">{}</span>"#, escape_text(target)),
    }
    html
}
