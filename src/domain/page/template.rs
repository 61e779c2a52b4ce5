//! Template syntax in an article: the shortcodes that it calls, and what no escape can make safe.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::sync::LazyLock;

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag};
use regex::Regex;

use super::Generator;
use crate::domain::article::{Article, prose};
use crate::domain::finding::{Check, Finding};
use crate::domain::span::Span;

/// Where the code stands in some Markdown.
pub(super) struct Code {
    ranges: Vec<Range<usize>>,
    pub fences: Vec<Range<usize>>,
}

impl Code {
    pub fn in_markdown(markdown: &str) -> Self {
        let mut code = Self { ranges: Vec::new(), fences: Vec::new() };
        for (event, range) in Parser::new_ext(markdown, prose::OPTIONS).into_offset_iter() {
            if matches!(event, Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(_)))) {
                code.fences.push(range.clone());
            }
            if matches!(event, Event::Code(_) | Event::Start(Tag::CodeBlock(_))) {
                code.ranges.push(range);
            }
        }
        code
    }

    pub fn covers(&self, offset: usize) -> bool {
        let next = self.ranges.partition_point(|range| range.end <= offset);
        self.ranges.get(next).is_some_and(|range| range.contains(&offset))
    }
}

/// A shortcode or tag outside code.
pub(super) struct Call<'a> {
    pub range: Range<usize>,
    /// Without the `/` or `end` of a closing one.
    name: &'a str,
    closes: bool,
    arguments: &'a str,
    /// Whether it lacks its other half, which would break the build.
    is_stray: bool,
}

impl Call<'_> {
    pub fn may_run(&self, allowed: &[String]) -> bool {
        self.name != "raw" && allowed.iter().any(|name| name == self.name) && self.fault().is_none()
    }

    /// Why it may not run even if it is allowed. What a shortcode does with its arguments is out of sight.
    fn fault(&self) -> Option<&'static str> {
        static ACTIVE: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r#"(?i)[<>`\\]|\{[{%]|&#|&colon|\bon\w+\s*=|(script|data)\s*:\S|\.\./"#)
                .expect("a valid pattern")
        });
        if self.is_stray {
            Some("lacks its opening or its closing half")
        } else if self.arguments.matches('"').count() % 2 == 1 {
            Some("has a quotation mark that is never closed")
        } else if ACTIVE.is_match(self.arguments) {
            Some("has markup, a script or a path that leaves its folder among its arguments")
        } else {
            None
        }
    }
}

static HUGO: LazyLock<Regex> = LazyLock::new(|| {
    let call = |open, close| format!(r"\{{\{{{open}\s*(/\s*)?([A-Za-z][-./0-9A-Z_a-z]*)([^{{}}]*?){close}\}}\}}");
    Regex::new(&format!("{}|{}", call("<", ">"), call("%", "%"))).expect("a valid pattern")
});

static LIQUID: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\{%-?\s*(end)?([A-Za-z][-0-9A-Z_a-z]*)([^{}]*?)-?%\}").expect("a valid pattern"));

/// The calls in `markdown`, in order. With no generator named, either syntax may be what reads the file.
pub(super) fn calls(markdown: &str, generator: Generator) -> Vec<Call<'_>> {
    if !markdown.contains("{%") && !markdown.contains("{{<") {
        return Vec::new();
    }
    let syntaxes: &[&Regex] = match generator {
        Generator::Hugo => &[&HUGO],
        Generator::Jekyll | Generator::Eleventy => &[&LIQUID],
        Generator::None => &[&HUGO, &LIQUID],
        Generator::Astro => &[],
    };
    let code = Code::in_markdown(markdown);
    let mut found: Vec<_> = syntaxes.iter().flat_map(|syntax| syntax.captures_iter(markdown)).collect();
    found.sort_by_key(|call| call.get_match().start());
    let (mut calls, mut open) = (Vec::<Call>::new(), BTreeMap::<&str, Vec<usize>>::new());
    for call in found {
        let range = call.get_match().range();
        if code.covers(range.start) || calls.last().is_some_and(|last| last.range.end > range.start) {
            continue;
        }
        let first: usize = if call.get(2).is_some() { 1 } else { 4 };
        let part = |index: usize| call.get(first + index).map_or("", |part| part.as_str());
        let (closes, name) = (!part(0).is_empty(), part(1));
        let unclosed = open.entry(name).or_default();
        let is_stray = closes && unclosed.pop().is_none();
        if !closes && !part(2).trim_end().ends_with('/') {
            unclosed.push(calls.len());
        }
        calls.push(Call { range, name, closes, arguments: part(2), is_stray });
    }
    // Which shortcodes come in pairs is the theme's to say. The article's other calls and the built-in ones show it.
    let paired: BTreeSet<_> =
        calls.iter().filter(|call| call.closes).map(|call| call.name).chain(["highlight"]).collect();
    for index in paired.iter().filter_map(|name| open.get(name)).flatten() {
        calls[*index].is_stray = true;
    }
    calls
}

/// The shortcodes or tags that an article calls outside code.
pub fn shortcodes_used(article: &Article, generator: Generator) -> BTreeSet<&str> {
    let calls = calls(article.body.of(&article.text), generator);
    calls.into_iter().filter(|call| !call.closes).map(|call| call.name).collect()
}

/// Template syntax that would run, break the build or show as debris. Whatever stands in code is escaped instead.
pub fn template_findings(article: &Article, generator: Generator, shortcodes: &[String]) -> Vec<Finding> {
    let markdown = article.body.of(&article.text);
    let at = |finding: Finding, range: Range<usize>| {
        let span = Span::new(article.body.start + range.start, article.body.start + range.end);
        finding.at(span, &markdown[range])
    };
    let mut findings = Vec::new();
    for call in calls(markdown, generator).into_iter().filter(|call| !call.may_run(shortcodes)) {
        let (name, is_listed) = (call.name, shortcodes.iter().any(|name| name == call.name));
        let finding = match call.fault() {
            _ if name == "raw" => error("shortcode", "`raw` would show on the page: copydesk escapes code itself")
                .help("remove `{% raw %}` and `{% endraw %}`, and keep template syntax inside backticks"),
            Some(fault) if is_listed => error("shortcode", &format!("this `{name}` {fault}"))
                .help("close each shortcode that you open, and give plain words and addresses in quotes"),
            _ => error("shortcode", &format!("`{name}` is not among this site's allowed shortcodes")).help(format!(
                "remove it, or put it in backticks to show it as text; the operator can add \"{name}\" to `[markup] shortcodes`"
            )),
        };
        findings.push(at(finding, call.range));
    }
    findings
}

fn error(code: &str, message: &str) -> Finding {
    Finding::error(Check::Markup, code, message)
}
