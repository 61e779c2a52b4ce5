//! `copydesk.toml`, read and validated once.

pub mod agents;
pub mod destinations;
pub mod notify;
mod private;
pub mod site;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use chrono_tz::Tz;
use serde::Deserialize;
use url::Url;

use self::agents::{Price, Provider, Task};
use self::destinations::{AnnounceSettings, Destination};
use self::notify::NotifySettings;
use self::site::{SiteSettings, SitemapSettings};
use crate::domain::check::{MarkupRules, SourceRules};
use crate::domain::delivery::absolute;
use crate::domain::figure::FigureRules;
use crate::domain::guard::GuardRules;
use crate::domain::language::Language;
use crate::domain::quota::QuotaRules;
use crate::domain::release::ApprovalRules;
use crate::domain::span::Lines;
use crate::domain::stop::Stop;

pub const FILE_NAME: &str = "copydesk.toml";
pub const PRIVATE_FOLDER: &str = ".copydesk";

/// Every section is optional here, because `check` needs none. Opening a site asks for the rest.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    /// The folder that holds the file. Relative paths start here.
    #[serde(skip)]
    pub root: PathBuf,
    pub site: SiteSettings,
    pub sitemap: SitemapSettings,
    pub quota: Option<QuotaRules>,
    pub approval: ApprovalRules,
    pub destinations: Vec<Destination>,
    pub announce: Option<AnnounceSettings>,
    pub notify: NotifySettings,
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

    /// What `check` can do without and publishing cannot: the quota, and the time zone that it is counted in.
    pub fn for_publishing(&self) -> Result<(QuotaRules, Tz), Stop> {
        let fault = |what: &str| Stop::Usage(format!("{}: {what}", self.path(FILE_NAME).display()));
        let quota = self.quota.ok_or_else(|| fault("there is no limit; add `weekly_limit = 5` under [quota]"))?;
        let timezone = self.site.timezone;
        let timezone =
            timezone.ok_or_else(|| fault("weeks need a time zone; add `timezone = \"UTC\"` under [site]"))?;
        let site = &self.site;
        if let Some(path) = [&site.content, &site.inbox, &site.quarantine, &site.facts, &self.sitemap.path]
            .into_iter()
            .find(|path| path.starts_with("~"))
        {
            return Err(fault(&format!("`~` means nothing in `{}`; write the whole path", path.display())));
        }
        let destinations = self.destinations();
        if destinations.iter().map(Destination::name).collect::<BTreeSet<_>>().len() < destinations.len() {
            return Err(fault("each kind of destination may be listed once"));
        }
        if destinations.iter().any(|destination| matches!(destination, Destination::Folder(_))) {
            self.base_url().ok_or_else(|| fault("add `base_url = \"https://example.org\"` under [site]"))?;
        }
        Ok((quota, timezone))
    }

    /// The destinations in order. A site that lists none has its folder.
    pub fn destinations(&self) -> Vec<Destination> {
        if self.destinations.is_empty() {
            vec![Destination::Folder(Default::default())]
        } else {
            self.destinations.clone()
        }
    }

    /// The name of the destination whose word makes an article published.
    pub fn first_destination(&self) -> &'static str {
        self.destinations()[0].name()
    }

    /// Where an article would go, in words. An approval is for exactly this.
    pub fn where_articles_go(&self) -> String {
        let describe = |destination: &Destination| match destination {
            Destination::Folder(_) => {
                format!(
                    "{}, from {}",
                    self.base_url().map(String::from).unwrap_or_default(),
                    self.site.content.display()
                )
            }
            Destination::Devto(devto) => format!("{}, with {}", devto.api_url, devto.key_env),
        };
        self.destinations().iter().map(describe).collect::<Vec<_>>().join("; then ")
    }

    /// A page's stored URL, which may be relative to the site's address, made absolute.
    pub fn absolute(&self, url: &str) -> String {
        absolute(self.base_url().as_ref(), url)
    }

    /// The site's address, ending in a slash.
    pub fn base_url(&self) -> Option<Url> {
        let mut url = self.site.base_url.clone().filter(|url| matches!(url.scheme(), "http" | "https"))?;
        url.path_segments_mut().ok()?.pop_if_empty().push("");
        Some(url)
    }

    /// What the owner calls the site: its host, or else its folder.
    pub fn name(&self) -> String {
        let host = self.site.base_url.as_ref().and_then(Url::host_str).map(str::to_owned);
        host.unwrap_or_else(|| self.root.file_name().unwrap_or_default().display().to_string())
    }

    /// The language of the desk and the messages.
    pub fn language(&self) -> Language {
        Language::of(self.site.language.as_deref())
    }

    pub fn task(&self, name: &str) -> Result<&Task, Stop> {
        self.tasks.get(name).ok_or_else(|| {
            let known = self.tasks.keys().map(|known| format!("`{known}`")).collect::<Vec<_>>().join(", ");
            let known = if known.is_empty() { "none".into() } else { known };
            Stop::Usage(format!("there is no [tasks.{name}] in {FILE_NAME}; the tasks there are: {known}"))
        })
    }

    /// Where a path from the settings lies on disk.
    pub fn path(&self, relative: impl AsRef<Path>) -> PathBuf {
        self.root.join(relative)
    }
}

fn in_plain_words(message: &str) -> String {
    let zone =
        message.strip_prefix("failed to parse timezone").map(|rest| rest.trim_matches([':', ' ', '\'']).to_lowercase());
    if let Some(written) = zone {
        let likeness = |zone: &Tz| strsim::sorensen_dice(&written, &zone.name().to_lowercase());
        let nearest =
            chrono_tz::TZ_VARIANTS.into_iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b))).unwrap_or_default();
        return format!("that is not a time zone; did you mean \"{nearest}\"?");
    }
    let message = message.replace("expected u32", "expected a whole number, 0 or more");
    let message = message.replace("expected a nonzero u32", "expected a whole number, 1 or more");
    message.replace("relative URL without a base", "a URL must begin with https://")
}

/// serde lists the keys it expected, in backticks, after the one it met.
fn with_suggestion(message: &str) -> String {
    let mut quoted = message.split('`').skip(1).step_by(2);
    let (true, Some(written)) = (message.starts_with("unknown "), quoted.next()) else {
        return in_plain_words(message);
    };
    let likeness = |known: &str| strsim::jaro_winkler(&written.to_lowercase(), known);
    match quoted.max_by(|a, b| likeness(a).total_cmp(&likeness(b))) {
        Some(known) if likeness(known) > 0.7 => format!("`{written}` is not known here; did you mean `{known}`?"),
        _ => message.replacen("unknown field", "unknown key", 1),
    }
}
