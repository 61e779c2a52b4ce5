//! What copydesk knows of each site generator.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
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

/// A generator's habits. The folders, keys and pattern are defaults that the settings may change.
#[derive(Debug)]
pub struct Conventions {
    /// The names of its settings file, in the order in which it looks for them.
    pub config_files: &'static [&'static str],
    /// The folder that it serves unchanged at the root of the site.
    pub static_folder: &'static str,
    /// Where images go, under the static folder.
    pub images: &'static str,
    /// The address of a page in the content folder, where nothing says otherwise.
    pub url_pattern: &'static str,
    /// The key by which a page states its own address.
    pub url_key: Option<&'static str>,
    /// The keys that hold the date of publication, by precedence. copydesk writes the first.
    pub date_keys: &'static [&'static str],
    /// Likewise for the date of the last change.
    pub updated_keys: &'static [&'static str],
    /// Whether a post's file must be named `YYYY-MM-DD-slug.md`.
    pub dated_names: bool,
}

impl Generator {
    /// Those that can be recognised, the most telling file names first.
    pub const KNOWN: [Self; 4] = [Self::Astro, Self::Eleventy, Self::Jekyll, Self::Hugo];

    pub fn conventions(self) -> &'static Conventions {
        match self {
            Self::None => &Conventions {
                config_files: &[],
                static_folder: "public",
                images: "",
                url_pattern: "/:slug/",
                url_key: None,
                date_keys: &["date"],
                updated_keys: &["updated", "lastmod"],
                dated_names: false,
            },
            Self::Hugo => &Conventions {
                config_files: &[
                    "hugo.toml",
                    "hugo.yaml",
                    "hugo.yml",
                    "hugo.json",
                    "config.toml",
                    "config.yaml",
                    "config.yml",
                    "config.json",
                ],
                static_folder: "static",
                images: "images",
                url_pattern: "/:folders/:slugorfilename/",
                url_key: Some("url"),
                date_keys: &["date", "publishDate", "pubdate", "published"],
                updated_keys: &["lastmod", "modified"],
                dated_names: false,
            },
            Self::Jekyll => &Conventions {
                config_files: &["_config.yml", "_config.yaml", "_config.toml"],
                static_folder: "",
                images: "assets/images",
                url_pattern: "/:categories/:year/:month/:day/:title.html",
                url_key: Some("permalink"),
                date_keys: &["date"],
                updated_keys: &["last_modified_at"],
                dated_names: true,
            },
            Self::Astro => &Conventions {
                config_files: &[
                    "astro.config.mjs",
                    "astro.config.js",
                    "astro.config.ts",
                    "astro.config.mts",
                    "astro.config.cjs",
                    "astro.config.cts",
                ],
                static_folder: "public",
                images: "images",
                url_pattern: "/blog/:id/",
                url_key: None,
                date_keys: &["pubDate", "pubDatetime", "publishDate", "publishedAt", "published", "date"],
                updated_keys: &["updatedDate", "modDatetime", "updateDate", "updatedAt", "updated"],
                dated_names: false,
            },
            Self::Eleventy => &Conventions {
                config_files: &[".eleventy.js", "eleventy.config.js", "eleventy.config.mjs", "eleventy.config.cjs"],
                static_folder: "public",
                images: "images",
                url_pattern: "/:folders/:filename/",
                url_key: Some("permalink"),
                date_keys: &["date"],
                updated_keys: &["updated", "modified"],
                dated_names: false,
            },
        }
    }
}
