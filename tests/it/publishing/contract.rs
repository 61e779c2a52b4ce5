//! What every publisher promises, whatever its destination.

use std::collections::{BTreeSet, HashSet};

use copydesk::domain::article::{Article, Draft};
use copydesk::domain::delivery::Place;
use copydesk::domain::page::Dates;
use copydesk::publish::{Parcel, Publisher, Writers, outlets};

use crate::harness::platform::Platform;
use crate::harness::{Desk, article_saying};

fn draft(body: &str) -> Draft {
    Draft { article: Article::parse(&article_saying("story", body), "story").unwrap(), images: Vec::new() }
}

fn parcel<'a>(draft: &'a Draft, place: Option<&Place>) -> Parcel<'a> {
    let date = "2027-01-02T02:30:00Z".parse().unwrap();
    let dates = Dates { published: date, updated: date };
    Parcel { draft, dates, is_correction: false, place: place.cloned(), original: None, written_by: Writers::Agent }
}

async fn deliver(publisher: &dyn Publisher, parcel: Parcel<'_>) -> Place {
    publisher.vet(&parcel).unwrap();
    let place = Some(publisher.reserve(std::slice::from_ref(&parcel), &HashSet::new()).await.remove(0).unwrap());
    publisher.put(&[Parcel { place, ..parcel }]).await.remove(0).unwrap()
}

async fn keeps_the_contract(desk: &Desk, destination: &str) {
    let site = desk.site().await;
    let outlet = outlets(&site.settings).into_iter().find(|outlet| outlet.name == destination).unwrap();
    let publisher = &*outlet.publisher;
    let up = async || publisher.inventory().await.unwrap();
    let holds = async |place: &Place| publisher.inspect(&[place]).await.unwrap().remove(0);
    let (first, second) = (draft("The binder is green."), draft("The binder is blue."));

    let reserve = async || publisher.reserve(&[parcel(&first, None)], &HashSet::new()).await.remove(0).unwrap();
    // Reserving makes nothing public, and finds the same place again though its answer was lost.
    let reserved = reserve().await;
    assert_eq!((up().await, holds(&reserved).await), (BTreeSet::new(), None));
    assert_eq!(reserve().await, reserved);

    // Putting twice is putting once.
    let place = deliver(publisher, parcel(&first, Some(&reserved))).await;
    assert_eq!(deliver(publisher, parcel(&first, Some(&reserved))).await, place);
    assert_eq!((up().await, holds(&place).await), ([reserved.locator.clone()].into(), Some(place.parts.clone())));

    // A correction takes the same place, and reads back as itself.
    let corrected = deliver(publisher, Parcel { is_correction: true, ..parcel(&second, Some(&place)) }).await;
    assert_eq!((&corrected.locator, &corrected.url), (&place.locator, &place.url));
    assert_ne!(corrected.parts, place.parts);
    assert_eq!((up().await.len(), holds(&corrected).await), (1, Some(corrected.parts.clone())));

    for _ in 0..2 {
        publisher.remove(&corrected).await.unwrap();
        assert_eq!((up().await, holds(&corrected).await), (BTreeSet::new(), None));
    }
}

#[tokio::test]
async fn the_folder_keeps_the_contract() {
    keeps_the_contract(&Desk::open().await, "folder").await;
}

#[tokio::test]
async fn devto_keeps_the_contract() {
    let platform = Platform::start().await;
    keeps_the_contract(&Desk::with(&platform.destination()).await, "devto").await;
    assert_eq!(platform.lock().posts.len(), 1);
}

#[tokio::test]
async fn the_local_copy_keeps_the_contract() {
    keeps_the_contract(&Desk::with(&Platform::start().await.destination()).await, "copy").await;
}
