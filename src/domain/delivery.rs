//! Deliveries, and the pages that they leave at a destination.

use std::collections::BTreeSet;

use chrono::{DateTime, TimeDelta, Utc};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use strum::{Display, EnumString, IntoStaticStr};
use url::Url;

/// The drift of a page whose correction never arrived.
pub const UNCORRECTED: &str = "it still has the text from before the correction";

/// Longer than a deploy and the wait for its result.
const USUAL_TIME: TimeDelta = TimeDelta::hours(1);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Display, EnumString, IntoStaticStr)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Purpose {
    /// At the first destination, whose confirmation makes the revision `published`.
    Publish,
    /// At a further destination, once the revision is published.
    Follow,
    Remove,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Display, EnumString, IntoStaticStr)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Ending {
    Confirmed,
    /// A retraction or a newer revision overtook it, or a person gave it up.
    Withdrawn,
    /// A further destination cannot take this article.
    Declined,
}

#[derive(Clone, Debug, Serialize)]
pub struct Delivery {
    #[serde(skip)]
    pub id: i64,
    pub slug: String,
    pub revision: i64,
    pub destination: String,
    pub purpose: Purpose,
    pub begun_at: DateTime<Utc>,
    pub attempts: i32,
    /// Why the last attempt did not end it.
    pub trouble: Option<String>,
    pub outcome: Option<Ending>,
    pub ended_at: Option<DateTime<Utc>>,
    #[serde(skip)]
    pub size: i64,
}

impl Delivery {
    pub fn is_stuck(&self, now: DateTime<Utc>) -> bool {
        self.outcome.is_none() && (self.trouble.is_some() || now - self.begun_at > USUAL_TIME)
    }
}

/// One thing that copydesk put at a destination, such as a file.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Part {
    pub name: String,
    pub digest: String,
}

impl Part {
    pub fn new(name: &str, bytes: &[u8]) -> Self {
        Self { name: name.to_owned(), digest: digest(bytes) }
    }
}

pub fn digest(bytes: impl AsRef<[u8]>) -> String {
    hex::encode(Sha256::digest(bytes))
}

/// Where an article is at one destination.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Place {
    /// A file, or the platform's id.
    pub locator: String,
    /// Absolute, or relative to the site's base URL.
    pub url: String,
    /// While a delivery is under way, a name may stand here with both its old digest and its new one.
    #[serde(skip)]
    pub parts: BTreeSet<Part>,
}

/// `url` itself if it is absolute, else its place under `base`, which ends in a slash.
pub fn absolute(base: Option<&Url>, url: &str) -> String {
    match base {
        Some(base) if !url.starts_with("https://") && !url.starts_with("http://") => {
            [base.as_str(), url.trim_start_matches('/')].concat()
        }
        _ => url.to_owned(),
    }
}

/// What copydesk believes about an article at one destination.
#[derive(Clone, Debug, Serialize)]
pub struct Page {
    pub slug: String,
    pub destination: String,
    #[serde(flatten)]
    pub place: Place,
    /// The last revision that the destination confirmed.
    pub revision: Option<i64>,
    pub is_up: bool,
    pub published_at: Option<DateTime<Utc>>,
    pub updated_at: Option<DateTime<Utc>>,
    pub drift: Option<String>,
    #[serde(skip)]
    pub accepted_drift: Option<String>,
}

impl Page {
    /// A page that has a place and has never been confirmed.
    pub fn reserved(delivery: &Delivery, place: Place) -> Self {
        Self {
            slug: delivery.slug.clone(),
            destination: delivery.destination.clone(),
            place,
            revision: None,
            is_up: false,
            published_at: None,
            updated_at: None,
            drift: None,
            accepted_drift: None,
        }
    }

    /// The belief once the destination has confirmed `delivery`.
    pub fn confirmed(self, delivery: &Delivery) -> Self {
        let page = Self { drift: None, accepted_drift: None, ..self };
        if delivery.purpose == Purpose::Remove {
            return Self { is_up: false, revision: page.revision.or(Some(delivery.revision)), ..page };
        }
        let published_at = if page.revision.is_some() { page.published_at } else { Some(delivery.begun_at) };
        Self {
            is_up: true,
            revision: Some(delivery.revision),
            published_at,
            updated_at: Some(delivery.begun_at),
            ..page
        }
    }

    /// The belief once a person has accepted what was `found`.
    pub fn accepting(mut self, found: Option<BTreeSet<Part>>, is_published: bool) -> Self {
        let seen_by_readers = self.drift.take().filter(|_| self.difference(found.as_ref()).is_none());
        self.is_up = is_published && found.is_some();
        self.place.parts = found.clone().unwrap_or(self.place.parts);
        Self { accepted_drift: self.difference(found.as_ref()).or(seen_by_readers), ..self }
    }

    /// The difference that was last found, accepted or not.
    pub fn known_drift(&self) -> Option<String> {
        self.drift.clone().or_else(|| self.accepted_drift.clone())
    }

    /// How what the destination holds differs from this belief. `found` is `None` where the page is not up.
    pub fn difference(&self, found: Option<&BTreeSet<Part>>) -> Option<String> {
        match (self.is_up, found) {
            (false, None) => None,
            (false, Some(_)) => Some(format!("{} is up, though copydesk has it as down", self.place.locator)),
            (true, None) => Some(format!("{} is gone", self.place.locator)),
            (true, Some(found)) => {
                let changed = self.place.parts.symmetric_difference(found).next()?;
                Some(format!("{} was changed outside copydesk", changed.name))
            }
        }
    }
}

/// What a batch says it will do to a destination, before it does.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Effect {
    pub destination: String,
    pub entries_before: usize,
    pub to_put: usize,
    pub to_remove: usize,
}

/// What came or went at a destination besides what the batch itself `touched`.
pub fn side_effect(before: &BTreeSet<String>, after: &BTreeSet<String>, touched: &BTreeSet<String>) -> Option<String> {
    let mut strays = before.symmetric_difference(after).filter(|entry| !touched.contains(*entry));
    let first = strays.next()?;
    let more = match strays.count() {
        0 => String::new(),
        count => format!(", and {count} more came or went"),
    };
    Some(format!("{first} {}{more}", if before.contains(first) { "disappeared" } else { "appeared" }))
}
