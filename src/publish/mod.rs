//! Destinations, behind one interface.

pub mod command;
mod devto;
pub mod disk;
mod folder;
mod neighbours;
pub mod visit;

use std::collections::{BTreeSet, HashSet};
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use async_trait::async_trait;

use self::devto::Devto;
use self::folder::Folder;
use crate::config::Settings;
use crate::config::destinations::{CommandLine, Destination};
use crate::domain::article::Draft;
use crate::domain::delivery::{Part, Place};
use crate::domain::page::Dates;

/// The site's own folder, and the one destination with a sitemap.
pub const FOLDER: &str = "folder";

/// A revision on its way to one destination.
#[derive(Clone, Debug)]
pub struct Parcel<'a> {
    pub draft: &'a Draft,
    pub dates: Dates,
    pub is_correction: bool,
    /// Where the article is there already, or has been reserved.
    pub place: Option<Place>,
    /// Its URL at the first destination, when this is a further one.
    pub original: Option<String>,
    pub written_by: Writers,
}

/// Who had a hand in a text, for a platform that asks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Writers {
    Agent,
    Person,
    Both,
}

/// A parcel as its destination would get it.
#[derive(Clone, Debug)]
pub struct Preview {
    /// The page's URL, or the platform's where the platform chooses it.
    pub address: String,
    pub text: String,
}

/// A process can die between any two calls, so every one of them may be repeated with no second effect.
#[async_trait]
pub trait Publisher: Send + Sync {
    /// Says, with no network, whether the parcel can go here, and at which URL if that is known beforehand.
    ///
    /// [`Stop::Refused`](crate::domain::stop::Stop::Refused) means never, and any other error not yet.
    fn vet(&self, parcel: &Parcel<'_>) -> Result<Option<String>>;

    /// What [`Publisher::put`] would send. It uses no network.
    fn preview(&self, parcel: &Parcel<'_>) -> Result<Preview>;

    /// The locators of everything that is up, whoever put it there.
    async fn inventory(&self) -> Result<BTreeSet<String>>;

    /// Settles where each parcel will be, and makes nothing public. The locators in `taken` are other articles'.
    async fn reserve(&self, parcels: &[Parcel<'_>], taken: &HashSet<String>) -> Vec<Result<Place>>;

    /// Puts each parcel up at its reserved place.
    async fn put(&self, parcels: &[Parcel<'_>]) -> Vec<Result<Place>>;

    async fn remove(&self, place: &Place) -> Result<()>;

    /// What each place holds now, or `None` where nothing is up.
    async fn inspect(&self, places: &[&Place]) -> Result<Vec<Option<BTreeSet<Part>>>>;
}

/// A publisher, and what it takes for readers to see its changes.
pub struct Outlet {
    pub name: &'static str,
    pub publisher: Box<dyn Publisher>,
    pub deploy: Option<(CommandLine, Duration)>,
    /// How long to wait for an anonymous reader to see a change. `None` where the publisher's own word is enough.
    pub confirm_within: Option<Duration>,
}

/// The site's destinations, in order.
pub fn outlets(settings: &Arc<Settings>) -> Vec<Outlet> {
    let mut outlets: Vec<_> = (settings.destinations().into_iter())
        .map(|destination| {
            let name = destination.name();
            match destination {
                Destination::Folder(folder) => Outlet {
                    name,
                    publisher: Box::new(Folder::of_pages(settings)),
                    confirm_within: folder.deploy.as_ref().map(|_| folder.confirm_within),
                    deploy: folder.deploy.map(|command| (command, folder.deploy_timeout)),
                },
                Destination::Devto(devto) => Outlet {
                    name,
                    confirm_within: Some(devto.confirm_within),
                    deploy: None,
                    publisher: Box::new(Devto::new(devto)),
                },
            }
        })
        .collect();
    if outlets.iter().all(|outlet| outlet.name != FOLDER) {
        let publisher = Box::new(Folder::of_copies(settings));
        outlets.push(Outlet { name: "copy", publisher, deploy: None, confirm_within: None });
    }
    outlets
}
