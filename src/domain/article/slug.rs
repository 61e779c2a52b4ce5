//! Slugs: lower-case ASCII letters, digits and hyphens, so that each is safe as a file name and in a URL.

use super::Invalid;
use super::date::split_date;

/// Leaves room for a date prefix and a suffix in a file name of 255 bytes.
const MAX_LENGTH: usize = 200;

/// The slug that `slug:` asks for. A path is refused, because its author meant some other place.
pub fn written(value: &str) -> Result<String, Invalid> {
    if value.trim_matches('/').contains(['/', '\\']) || value.starts_with("..") {
        return Err(Invalid::new(
            format!("the slug `{value}` is a path"),
            format!("use letters, digits and hyphens only, as in `slug: {}`", slug::slugify(value)),
        ));
    }
    usable(&slug::slugify(value))
}

/// Every date prefix goes, so that a slug used as a name gives itself.
pub fn from_name(name: &str) -> Result<String, Invalid> {
    let slug = slug::slugify(name);
    let mut rest = slug.as_str();
    while let Some((_, shorter)) = split_date(rest) {
        rest = shorter;
    }
    usable(rest)
}

fn usable(slug: &str) -> Result<String, Invalid> {
    let message = match slug {
        "" => "the slug has no letter or digit".to_owned(),
        "index" => "the slug `index` would replace the site's own front page".to_owned(),
        _ if slug.len() > MAX_LENGTH => format!("the slug is over the limit of {MAX_LENGTH} characters"),
        _ => return Ok(slug.to_owned()),
    };
    Err(Invalid::new(message, "give the article a name such as `slug: a-few-words` in its front matter"))
}
