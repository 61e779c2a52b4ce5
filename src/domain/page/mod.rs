//! The file that a site generator reads, and the address that it gives the page.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Generator {
    /// Plain Markdown files, for whatever reads them.
    #[default]
    None,
    Hugo,
    Jekyll,
    Astro,
    Eleventy,
}
