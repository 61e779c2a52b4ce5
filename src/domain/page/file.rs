//! What a file is, by its name.

use std::ffi::OsStr;
use std::path::Path;

pub fn is_hidden(name: &OsStr) -> bool {
    name.as_encoded_bytes().starts_with(b".")
}

pub fn is_markdown(path: &Path) -> bool {
    has_extension(path, &["md", "markdown", "mdown", "mkd"])
}

/// A page in a content folder may also be MDX, which is code and so never a draft.
pub fn is_page(path: &Path) -> bool {
    is_markdown(path) || has_extension(path, &["mdx"])
}

/// A page that is written in the generator's own language.
pub fn is_template(path: &Path) -> bool {
    has_extension(path, &["html", "astro", "njk", "liquid"])
}

fn has_extension(path: &Path, known: &[&str]) -> bool {
    path.extension().is_some_and(|extension| known.iter().any(|known| extension.eq_ignore_ascii_case(known)))
}
