//! `copydesk.toml`, read and validated once.

pub mod agents;
pub mod site;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde::Deserialize;

use self::agents::{Price, Provider, Task};
use self::site::{SiteSettings, SitemapSettings};
use crate::domain::check::{MarkupRules, SourceRules};
use crate::domain::figure::FigureRules;
use crate::domain::guard::GuardRules;
use crate::domain::span::Lines;
use crate::domain::stop::Stop;

pub const FILE_NAME: &str = "copydesk.toml";

/// Every section is optional here, because `check` needs none. Opening a site asks for the rest.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    /// The folder that holds the file. Relative paths start here.
    #[serde(skip)]
    pub root: PathBuf,
    pub site: SiteSettings,
    pub sitemap: SitemapSettings,
    pub quota: Option<toml::Table>,
    pub sources: SourceRules,
    pub markup: MarkupRules,
    pub figures: FigureRules,
    pub tasks: BTreeMap<String, Task>,
    pub providers: BTreeMap<String, Provider>,
    pub prices: BTreeMap<String, Price>,
    pub guard: GuardRules,
}

impl Settings {
    /// The settings in `folder` or the nearest folder above it, if there are any.
    pub fn find(folder: &Path) -> Result<Option<Self>> {
        let Some(root) = folder.ancestors().find(|folder| folder.join(FILE_NAME).is_file()) else {
            return Ok(None);
        };
        let path = root.join(FILE_NAME);
        let bytes = std::fs::read(&path).with_context(|| format!("cannot read {}", path.display()))?;
        Ok(Some(Self::parse(&encoding_rs::UTF_8.decode(&bytes).0, root)?))
    }

    /// Like [`Settings::find`], with the defaults where there is no file.
    pub fn find_or_default(folder: &Path) -> Result<Self> {
        Ok(Self::find(folder)?.unwrap_or_else(|| Self { root: folder.to_owned(), ..Self::default() }))
    }

    pub fn parse(text: &str, root: &Path) -> Result<Self, Stop> {
        let settings: Self = toml::from_str(text).map_err(|error| {
            let line = error.span().map_or(1, |span| Lines::of(text).number(span.start));
            let file = root.join(FILE_NAME);
            Stop::Usage(format!("{}:{line}: {}", file.display(), with_suggestion(error.message())))
        })?;
        Ok(Self { root: root.to_owned(), ..settings })
    }

    /// Where a path from the settings lies on disk.
    pub fn path(&self, relative: impl AsRef<Path>) -> PathBuf {
        self.root.join(relative)
    }
}

/// serde lists the keys it expected, in backticks, after the one it met.
fn with_suggestion(message: &str) -> String {
    let mut quoted = message.split('`').skip(1).step_by(2);
    let (true, Some(written)) = (message.starts_with("unknown "), quoted.next()) else {
        return message.to_owned();
    };
    let likeness = |known: &str| strsim::jaro_winkler(&written.to_lowercase(), known);
    match quoted.max_by(|a, b| likeness(a).total_cmp(&likeness(b))) {
        Some(known) if likeness(known) > 0.7 => format!("`{written}` is not known here; did you mean `{known}`?"),
        _ => message.replacen("unknown field", "unknown key", 1),
    }
}
