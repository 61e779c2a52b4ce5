//! The images that travel with an article.

use percent_encoding::percent_decode_str;

use super::prose::Link;
use super::{Article, Image, Invalid};

pub const MAX_COUNT: usize = 50;
pub const MAX_BYTES: usize = 10 << 20;
pub const MAX_TOTAL_BYTES: usize = 50 << 20;

const EXTENSIONS: [&str; 6] = ["png", "jpg", "jpeg", "gif", "webp", "avif"];

impl Article {
    /// The images that are neither on the web nor under the site's root.
    pub fn relative_images(&self) -> impl Iterator<Item = &Link> {
        self.prose.links.iter().filter(|link| link.is_image && is_relative(&link.target))
    }
}

fn is_relative(target: &str) -> bool {
    let first = target.split(['/', '?', '#']).next().unwrap_or_default();
    // A target that holds template syntax is worked out by the generator.
    !first.is_empty() && !first.contains([':', '{'])
}

/// The [`Image::path`] for a relative target, unless it leaves the article's folder or enters a hidden one.
pub fn path_of(target: &str) -> Option<String> {
    let path = percent_decode_str(target.split(['?', '#']).next()?).decode_utf8().ok()?;
    let parts: Vec<&str> = path.split('/').filter(|part| *part != ".").collect();
    let is_plain = |part: &&str| {
        !part.is_empty() && !part.starts_with('.') && !part.contains(|c: char| c == '\\' || c.is_control())
    };
    (!parts.is_empty() && parts.iter().all(is_plain)).then(|| parts.join("/"))
}

impl Image {
    /// Name and bytes must both be a raster format's: SVG can hold scripts, and servers go by the name.
    pub fn new(path: String, bytes: Vec<u8>) -> Result<Self, Invalid> {
        let extension = path.rsplit_once('.').map(|(_, extension)| extension.to_ascii_lowercase());
        if extension.is_some_and(|extension| EXTENSIONS.contains(&extension.as_str())) && is_raster(&bytes) {
            return Ok(Self { path, bytes });
        }
        Err(Invalid::new(
            format!("`{path}` is not a PNG, JPEG, GIF, WebP or AVIF image"),
            "export it in one of those formats, with the matching file extension",
        ))
    }
}

fn is_raster(bytes: &[u8]) -> bool {
    let has = |offset: usize, magic: &[u8]| bytes.get(offset..).is_some_and(|rest| rest.starts_with(magic));
    has(0, b"\x89PNG\r\n\x1a\n")
        || has(0, b"\xff\xd8\xff")
        || has(0, b"GIF87a")
        || has(0, b"GIF89a")
        || (has(0, b"RIFF") && has(8, b"WEBP"))
        || has(4, b"ftypavif")
        || has(4, b"ftypavis")
}
