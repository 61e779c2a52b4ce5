//! The body of a page: the article's Markdown, made inert under the generator's templating.

use std::ops::Range;
use std::sync::LazyLock;

use regex::{Captures, Regex};
use serde_json::{Value, json};

use super::Generator;
use super::images::Placement;
use super::template::{Code, calls};
use crate::domain::article::Article;

pub(super) struct Body {
    pub text: String,
    /// A key that the text relies on in the front matter.
    pub needs: Option<(&'static str, Value)>,
}

pub(super) struct Edit {
    pub range: Range<usize>,
    pub text: String,
}

pub(super) fn render(article: &Article, generator: Generator, allowed: &[String], images: &Placement) -> Body {
    let markdown = article.body.of(&article.text).trim_start_matches('\n').trim_end();
    let markdown = apply(markdown, markdown_edits(markdown, generator, images));
    if matches!(generator, Generator::None | Generator::Astro) {
        return Body { text: markdown, needs: None };
    }
    let mut live = calls(&markdown, generator);
    live.retain(|call| call.may_run(allowed));
    if generator == Generator::Eleventy && live.is_empty() {
        return Body { text: markdown, needs: Some(("templateEngineOverride", json!("md"))) };
    }
    let escape = match generator {
        Generator::Hugo => escape_for_hugo,
        Generator::Eleventy => escape_for_eleventy,
        _ => escape_for_liquid,
    };
    let (mut text, mut done) = (String::new(), 0);
    for call in live {
        text += &escape(&markdown[done..call.range.start]);
        text += &markdown[call.range.clone()];
        done = call.range.end;
    }
    text += &escape(&markdown[done..]);
    if generator == Generator::Hugo {
        text = keep_dividers_in_code(&text);
    }
    let needs = (generator == Generator::Hugo && text.contains("{{% param \"literal."))
        .then(|| ("literal", json!({ "brace": "{", "more": "more" })));
    Body { text, needs }
}

fn markdown_edits(markdown: &str, generator: Generator, images: &Placement) -> Vec<Edit> {
    let mut edits = images.relink(markdown);
    if edits.is_empty() && generator != Generator::Jekyll {
        return edits;
    }
    let code = Code::in_markdown(markdown);
    edits.retain(|edit| !code.covers(edit.range.start));
    if generator == Generator::Jekyll {
        // kramdown knows no fence with words after its language, and would read the code in it as HTML.
        edits.extend(code.fences.iter().filter_map(|fence| {
            let opening = markdown[fence.clone()].lines().next()?;
            let info = opening.trim_start_matches(['`', '~']).trim();
            let language = info.split_once(char::is_whitespace)?.0;
            let marker = &opening[..opening.len() - opening.trim_start_matches(['`', '~']).len()];
            Some(Edit { range: fence.start..fence.start + opening.len(), text: format!("{marker}{language}") })
        }));
        edits.sort_by_key(|edit| edit.range.start);
    }
    edits
}

/// Applies edits that are in order and do not overlap.
fn apply(text: &str, edits: Vec<Edit>) -> String {
    let (mut edited, mut done) = (String::with_capacity(text.len()), 0);
    for edit in edits {
        edited.extend([&text[done..edit.range.start], &edit.text]);
        done = edit.range.end;
    }
    edited + &text[done..]
}

fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("a valid pattern")
}

/// Hugo's own escape needs both delimiters. A lone opening one is spelt with the built-in `param` shortcode, whose
/// output joins the Markdown before that is parsed, even in code.
fn escape_for_hugo(text: &str) -> String {
    static OPENING: LazyLock<Regex> = LazyLock::new(|| pattern(r"(\{\{+)(?:<([^\n{}]*)>\}\}|%([^\n{}]*)%\}\}|([<%]))"));
    let escape = |found: &Captures| match (&found[1], found.get(2), found.get(3)) {
        (braces, Some(inner), _) => format!("{braces}</*{}*/>}}}}", inner.as_str()),
        (braces, _, Some(inner)) => format!("{braces}%/*{}*/%}}}}", inner.as_str()),
        (braces, ..) => format!("{}{{{}", "{{% param \"literal.brace\" %}}".repeat(braces.len() - 1), &found[4]),
    };
    if text.contains("{{") { OPENING.replace_all(text, escape).into_owned() } else { text.to_owned() }
}

/// Hugo cuts its summary divider out of the page wherever it stands.
fn keep_dividers_in_code(markdown: &str) -> String {
    const DIVIDER: &str = "<!--more-->";
    if !markdown.contains(DIVIDER) {
        return markdown.to_owned();
    }
    let code = Code::in_markdown(markdown);
    let in_code = markdown.match_indices(DIVIDER).filter(|(at, _)| code.covers(*at));
    let spelt = |at| Edit { range: at..at + DIVIDER.len(), text: "<!--{{% param \"literal.more\" %}}-->".to_owned() };
    apply(markdown, in_code.map(|(at, _)| spelt(at)).collect())
}

/// Prints each delimiter as a string. Unlike `render_with_liquid: false` this holds under Jekyll 3, which GitHub
/// Pages runs, and unlike `{% raw %}` no text can end it.
fn escape_for_liquid(text: &str) -> String {
    // A brace at the end would join the tag that follows.
    static DELIMITER: LazyLock<Regex> = LazyLock::new(|| pattern(r"\{+[{%]|\{$"));
    if text.contains('{') { DELIMITER.replace_all(text, "{{ \"$0\" }}").into_owned() } else { text.to_owned() }
}

/// The site's engine may be Liquid or Nunjucks, which also has `{# comments #}`.
fn escape_for_eleventy(text: &str) -> String {
    static DELIMITER: LazyLock<Regex> = LazyLock::new(|| pattern(r"\{*#\}|\{+[{%#]|\{$"));
    DELIMITER.replace_all(text, "{{ \"$0\" }}").into_owned()
}
