//! Finds drafts on disk and reads them, within the limits.

mod open;
mod walk;

use std::fs::File;
use std::path::{Component, Path};

pub use self::open::{Refusal, beneath, contents};
pub use self::walk::{find, find_pages, find_untrusted};
use crate::domain::article::{self, Article, Draft, Image, Invalid, image};
use crate::domain::check::citation::Citation;
use crate::domain::page::is_hidden;

/// UTF-16 with CRLF spends up to four bytes on what the stored text keeps in one.
const MAX_FILE_BYTES: usize = 4 * article::MAX_BYTES + 2;

/// Reads a draft that a person named, with the images beside it.
pub fn read(path: &Path) -> Result<Draft, Invalid> {
    let folder = path.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new("."));
    with_images(read_article(path)?, |image| beneath(folder, image))
}

/// Reads the text alone.
pub fn read_article(path: &Path) -> Result<Article, Invalid> {
    parse(open::named(path), path)
}

/// Reads a draft from a folder that an agent writes, following no symbolic link below `folder`.
///
/// `path` is one that [`find_untrusted`] gave, or is relative to `folder`.
pub fn read_untrusted(folder: &Path, path: &Path) -> Result<Draft, Invalid> {
    let relative = path.strip_prefix(folder).unwrap_or(path);
    let article = parse(beneath(folder, relative), &folder.join(relative))?;
    with_images(article, |image| beneath(folder, &relative.with_file_name(image)))
}

/// The bytes of a file among the operator's facts. `path` may begin with `facts/`.
pub fn read_fact(folder: &Path, path: &str, limit: usize) -> Result<Vec<u8>, Refusal> {
    let inside = Path::new(Citation::inside_facts(path));
    if inside.components().any(|part| matches!(part, Component::Normal(name) if is_hidden(name))) {
        return Err(Refusal::Hidden);
    }
    contents(beneath(folder, inside)?, limit)
}

fn parse(file: Result<File, Refusal>, path: &Path) -> Result<Article, Invalid> {
    let bytes = file.and_then(|file| contents(file, MAX_FILE_BYTES)).map_err(|refusal| match refusal {
        Refusal::TooLarge(_) => Invalid::too_large(),
        refusal => unreadable("the file", &refusal),
    })?;
    let (text, encoding, is_malformed) = encoding_rs::UTF_8.decode(&bytes);
    if is_malformed {
        let message = format!("this line is not valid {}", encoding.name());
        let offset = text.find(char::REPLACEMENT_CHARACTER).unwrap_or_default();
        return Err(Invalid::new(message, "save the file as UTF-8").at(&text, offset));
    }
    Article::parse(&text, &name_of(path))
}

fn unreadable(what: &str, refusal: &Refusal) -> Invalid {
    let help = match refusal {
        Refusal::Link | Refusal::NotRegular | Refusal::Outside | Refusal::Hidden => {
            "put a copy of the file itself here"
        }
        Refusal::TooLarge(_) => "make it smaller",
        Refusal::Missing | Refusal::Io(_) => "check its name and its permissions",
    };
    Invalid::new(format!("{what} {refusal}"), help)
}

/// The file's stem, or the folder's name for `index.md`.
fn name_of(path: &Path) -> String {
    let stem = path.file_stem().unwrap_or_default();
    let folder = stem.eq_ignore_ascii_case("index").then(|| path.with_file_name(".").canonicalize().ok()).flatten();
    folder.as_deref().and_then(Path::file_name).unwrap_or(stem).to_string_lossy().into_owned()
}

/// An image that is not there is left out, for the `markup` check to report.
fn with_images(article: Article, open: impl Fn(&Path) -> Result<File, Refusal>) -> Result<Draft, Invalid> {
    let mut images: Vec<Image> = Vec::new();
    for link in article.relative_images() {
        let is_new = |path: &String| images.iter().all(|image| image.path != *path);
        let Some(path) = image::path_of(&link.target).filter(is_new) else { continue };
        let at_link = |invalid: Invalid| invalid.at(&article.text, link.span.start);
        match open(Path::new(&path)).and_then(|file| contents(file, image::MAX_BYTES)) {
            Ok(bytes) => images.push(Image::new(path, bytes).map_err(at_link)?),
            Err(Refusal::Missing) => continue,
            Err(refusal) => return Err(at_link(unreadable(&format!("the image `{path}`"), &refusal))),
        }
        let total: usize = images.iter().map(|image| image.bytes.len()).sum();
        if images.len() > image::MAX_COUNT || total > image::MAX_TOTAL_BYTES {
            let limit = format!("{} files or {} MB", image::MAX_COUNT, image::MAX_TOTAL_BYTES >> 20);
            return Err(at_link(Invalid::new(
                format!("the images are over the limit of {limit}"),
                "use fewer or smaller images",
            )));
        }
    }
    Ok(Draft { article, images })
}
