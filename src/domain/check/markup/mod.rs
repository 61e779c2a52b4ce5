//! Nothing in the article runs, collects input or restyles the site.
//!
//! Markdown engines disagree on where HTML begins and ends, so no tag is excused by its surroundings:
//! every `<name` outside code is read as a tag of its own, even in a comment or in another tag's attribute.

mod allowed;
mod nesting;
mod regions;
mod tag;

use serde_json::Value;

use self::allowed::{Fault, Harm};
use self::nesting::Nesting;
use self::regions::{Place, Regions};
use self::tag::Tag;
use super::MarkupRules;
use crate::domain::article::{Article, image};
use crate::domain::finding::{Check, Finding, Outcome};
use crate::domain::page::{self, Generator};
use crate::domain::span::Span;

/// A table of a thousand rows has fewer. The bound keeps a file made of `<a<a<a` from taking minutes.
const MAX_TAGS: usize = 20_000;

/// Counts the tags and links examined.
pub fn judge(article: &Article, generator: Generator, rules: &MarkupRules) -> Outcome {
    let mut review = Review { article, generator, rules, examined: 0, findings: Vec::new() };
    review.front_matter();
    let body = article.body.of(&article.text);
    if body.contains(['<', '{']) || generator == Generator::Jekyll {
        let regions = Regions::of(article);
        review.tags(&regions);
        review.attribute_lists(&regions);
        if generator == Generator::Jekyll {
            review.loose_links(&regions);
        }
    }
    for link in &article.prose.links {
        review.examined += 1;
        review.report(allowed::address(&link.target), link.span);
    }
    let Review { examined, mut findings, .. } = review;
    findings.sort_by_key(|finding| finding.span.map(|span| span.start));
    findings.dedup_by(|a, b| a.message == b.message && a.span.map(|it| it.start) == b.span.map(|it| it.start));
    findings.extend(page::template_findings(article, generator, &rules.shortcodes));
    Outcome::new(Check::Markup, examined, findings)
}

/// The relative images that `present` does not list, by [`image::path_of`].
pub fn missing_images(article: &Article, present: &[impl AsRef<str>]) -> Vec<Finding> {
    let missing = article.relative_images().filter_map(|link| {
        let message = match image::path_of(&link.target) {
            Some(path) if present.iter().any(|known| known.as_ref() == path) => return None,
            Some(path) => format!("there is no image `{path}` beside the article"),
            None => "this image is outside the article's folder, so it cannot travel with it".to_owned(),
        };
        let help = "put the file beside the article, or give its address from the site's root, as in `/images/a.png`";
        Some(Finding::error(Check::Markup, "image", message).at(link.span, &link.target).help(help).waivable_in(""))
    });
    missing.collect()
}

struct Review<'a> {
    article: &'a Article,
    generator: Generator,
    rules: &'a MarkupRules,
    examined: usize,
    findings: Vec<Finding>,
}

impl Review<'_> {
    fn report(&mut self, faults: impl IntoIterator<Item = Fault>, span: Span) {
        let written = span.of(&self.article.text);
        for Fault { harm, code, message, help } in faults {
            let level = if harm == Harm::Vanishes { Finding::note } else { Finding::error };
            let finding =
                level(Check::Markup, code, message).at(span, &written[..written.floor_char_boundary(200)]).help(help);
            // What a script does is not all in its tag, so a waiver could not pin it.
            self.findings.push(if harm == Harm::Runs { finding } else { finding.waivable_in(written) });
        }
    }

    /// Many themes print these values into the page unescaped.
    fn front_matter(&mut self) {
        let article = self.article;
        let fields = [Some(&article.title), article.description.as_ref(), article.social.as_ref()];
        for field in fields.into_iter().flatten().chain(&article.tags) {
            self.value(&field.value, field.span);
        }
        let mut values: Vec<&Value> =
            self.rules.extra_keys.iter().filter_map(|key| article.front_matter.get(&key.to_lowercase())).collect();
        while let Some(value) = values.pop() {
            match value {
                Value::Array(items) => values.extend(items),
                Value::Object(entries) => values.extend(entries.values()),
                Value::String(text) => {
                    let at = article.text[..article.body.start].find(text);
                    let span = at.map_or_else(Span::default, |at| Span::new(at, at + text.len()));
                    self.value(text, span);
                    self.report(allowed::address(text).filter(|fault| fault.harm == Harm::Runs), span);
                }
                _ => {}
            }
        }
    }

    fn value(&mut self, text: &str, span: Span) {
        for start in tag::starts(text) {
            self.examined += 1;
            // The theme supplies the `>` that an unfinished tag lacks.
            let tag = Tag::read(&text[start..]).or_else(|| Tag::read(&format!("{}\"'>", &text[start..])));
            let mut faults = tag.iter().flat_map(|tag| allowed::tag(tag, self.rules));
            if let Some(fault) = faults.find(|fault| fault.harm >= Harm::Acts) {
                return self
                    .report([Fault { help: "front matter is plain text: leave out the `<` and `>`", ..fault }], span);
            }
        }
    }

    fn tags(&mut self, regions: &Regions) {
        let body = self.article.body;
        let mut nesting = Nesting::new(&regions.text, body.start);
        for start in tag::starts(body.of(&regions.text)).map(|start| body.start + start) {
            let place = regions.place(start, self.generator, nesting.is_raw_at(start));
            let end = match place {
                Place::Code => continue,
                Place::Html { end } => end,
                Place::Text | Place::DoubtfulCode => body.end,
            };
            self.examined += 1;
            if self.examined > MAX_TAGS {
                return self.report([allowed::too_many(MAX_TAGS)], Span::new(start, start + 1));
            }
            let Some(tag) = Tag::read(&regions.text[start..end]) else {
                self.report(matches!(place, Place::Html { .. }).then(allowed::unfinished), Span::new(start, start + 2));
                continue;
            };
            let span = Span::new(start, start + tag.length);
            if place != Place::DoubtfulCode || nesting.is_raw_at(start) {
                nesting.open(&tag, start);
            }
            let faults = allowed::tag(&tag, self.rules).into_iter();
            match place {
                Place::Html { .. } => self.report(faults, span),
                Place::DoubtfulCode => {
                    self.report(faults.filter(|fault| fault.harm >= Harm::Acts).map(Fault::in_code), span)
                }
                _ => self.report(faults.filter(|fault| fault.harm >= Harm::Acts), span),
            }
        }
        self.report_unclosed_comments(regions);
    }

    /// An HTML comment that never ends would hide the rest of the page, the theme's part included.
    fn report_unclosed_comments(&mut self, regions: &Regions) {
        for html in regions.html() {
            let written = html.of(&regions.text);
            if let Some(at) = written.rfind("<!--").filter(|at| !written[*at..].contains("-->")) {
                self.report([allowed::unfinished()], Span::new(html.start + at, html.start + at + "<!--".len()));
            }
        }
    }

    /// kramdown's `{: name=value}` and the `{name=value}` of goldmark and markdown-it put attributes on any element.
    fn attribute_lists(&mut self, regions: &Regions) {
        let (text, body) = (&regions.text, self.article.body);
        let mut read_to = body.start;
        for start in memchr::memchr_iter(b'{', body.of(text).as_bytes()).map(|start| body.start + start) {
            if start < read_to || regions.place(start, self.generator, false) == Place::Code {
                continue;
            }
            let rest = &text[start..body.end];
            let Some((close, _)) = rest.match_indices('}').find(|(at, _)| !rest[..*at].ends_with('\\')) else { return };
            let (list, span) = (&rest[..close], Span::new(start, start + close + 1));
            read_to = span.end;
            let least = if list.contains("{:") { Harm::Restyles } else { Harm::Runs };
            let faults = tag::listed_attributes(list).filter_map(|(name, value)| allowed::attribute(&name, value));
            self.report(faults.filter(|fault| fault.harm >= least).max_by_key(|fault| fault.harm), span);
            self.report(list.contains("{::").then(allowed::extension), span);
        }
    }

    /// kramdown allows spaces in a destination, so it finds links where CommonMark sees text.
    fn loose_links(&mut self, regions: &Regions) {
        let (text, body) = (&regions.text, self.article.body);
        for at in memchr::memchr_iter(b']', body.of(text).as_bytes()).map(|at| body.start + at) {
            let Some(rest) = text[at + 1..body.end].strip_prefix(['(', ':']) else { continue };
            let target = rest[..rest.floor_char_boundary(200)].trim_start().trim_start_matches('<');
            let is_footnote = text[text.floor_char_boundary(at.saturating_sub(100))..at]
                .rsplit('[')
                .next()
                .is_some_and(|label| label.starts_with('^'));
            if !is_footnote && regions.place(at, self.generator, false) != Place::Code {
                let fault = allowed::address(target).filter(|fault| fault.harm == Harm::Runs);
                self.report(fault, Span::new(at, at + 2));
            }
        }
    }
}
