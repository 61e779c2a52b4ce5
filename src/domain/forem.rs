//! An article as dev.to, or any Forem site, must be given it.

use pulldown_cmark::{Event, Parser, Tag, TagEnd};
use serde::Serialize;

use super::article::{Draft, prose};

const LONGEST_TITLE: usize = 128;
const LONGEST_BODY: usize = 800 * 1024;
const MOST_TAGS: usize = 4;
const LONGEST_TAG: usize = 30;

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Post {
    pub title: String,
    pub body_markdown: String,
    pub tags: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub description: Option<String>,
}

impl Post {
    /// The error says why Forem cannot take this article as it is.
    pub fn of(draft: &Draft) -> Result<Self, String> {
        let article = &draft.article;
        let body = article.body.of(&article.text).trim_matches('\n');
        if article.title.value.chars().count() > LONGEST_TITLE {
            return Err(format!("dev.to takes titles of up to {LONGEST_TITLE} characters; shorten it"));
        }
        if body.len() > LONGEST_BODY {
            return Err("dev.to takes articles of up to 800 KB; shorten it".into());
        }
        if let Some(image) = draft.images.first() {
            return Err(format!("dev.to's API takes no files; link to {} at a public URL", image.path));
        }
        if has_live_liquid(body) {
            return Err(
                "dev.to would run the text's `{{` or `{%` as Liquid; put it in backticks or a fenced block".into()
            );
        }
        let tags = article.tags.iter().map(|tag| slug::slugify(&tag.value).replace('-', ""));
        Ok(Self {
            title: article.title.value.clone(),
            // Front matter in the body would override everything that is sent beside it. `***` is the same rule.
            body_markdown: body
                .trim_start()
                .strip_prefix("---")
                .map_or(body.into(), |rest| format!("***\n\n{}", rest.trim_start_matches('-'))),
            tags: tags.filter(|tag| (1..=LONGEST_TAG).contains(&tag.len())).take(MOST_TAGS).collect(),
            description: article.description.as_ref().map(|description| description.value.clone()),
        })
    }
}

/// Forem wraps what stands between backticks or fences in `raw`, and then runs the rendered page as a template.
fn has_live_liquid(body: &str) -> bool {
    let mut exposed = String::new();
    let mut fenced = false;
    for event in Parser::new_ext(body, prose::OPTIONS) {
        match event {
            Event::Start(Tag::CodeBlock(kind)) => fenced = kind.is_fenced(),
            Event::End(TagEnd::CodeBlock) => fenced = false,
            Event::Start(Tag::Link { dest_url, title, .. } | Tag::Image { dest_url, title, .. }) => {
                exposed.extend([" ", &dest_url, " ", &title, " "]);
            }
            Event::Text(text) if !fenced => exposed.push_str(&text),
            Event::Html(html) | Event::InlineHtml(html) => exposed.push_str(&htmlize::unescape(&*html)),
            _ => {}
        }
    }
    // Forem pairs backticks by itself: a stray one shifts its idea of where code is, and it defuses one spelling of `endraw`.
    let may_break_out =
        exposed.contains('`') || body.contains("````") || body.replace("{% endraw %}", "").contains("endraw");
    let has_liquid = |text: &str| text.contains("{{") || text.contains("{%");
    has_liquid(&exposed) || (may_break_out && has_liquid(body))
}
