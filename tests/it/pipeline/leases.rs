//! One holder at a time.

use std::time::Duration;

use chrono::TimeDelta;
use copydesk::pipeline::lease::{self, Holder};
use copydesk::pipeline::nightly::{Night, nightly};

use crate::harness::web::Web;
use crate::harness::{Desk, article, eventually};

const HOUR: Duration = Duration::from_hours(1);

#[tokio::test]
async fn a_lease_is_its_holders_until_it_is_released_or_its_term_ends() {
    let desk = Desk::open().await;
    let site = desk.site().await;
    let (mut first, mut second) = (Holder::new(&site).await.unwrap(), Holder::new(&site).await.unwrap());
    let holder = async || lease::current(&site, "door").await.unwrap().map(|held| held.holder);

    assert!(first.take("door", HOUR).await.unwrap() && !second.take("door", HOUR).await.unwrap());
    assert_eq!(holder().await, Some(first.id));
    first.release().await.unwrap();
    assert_eq!(holder().await, None);
    assert!(second.take("door", Duration::ZERO).await.unwrap() && first.take("door", HOUR).await.unwrap());
    first.close().await.unwrap();
    assert_eq!(holder().await, None);
}

#[tokio::test]
async fn a_holder_waits_for_a_lease_as_long_as_its_patience_lasts() {
    let desk = Desk::open().await;
    let site = desk.site().await;
    let (mut first, mut second) = (Holder::new(&site).await.unwrap(), Holder::new(&site).await.unwrap());
    first.take("door", HOUR).await.unwrap();
    assert!(!second.wait_for("door", HOUR, Duration::from_millis(20)).await.unwrap());
    first.take("door", Duration::from_millis(200)).await.unwrap();
    assert!(second.wait_for("door", HOUR, Duration::from_mins(1)).await.unwrap());
    assert_eq!(lease::current(&site, "door").await.unwrap().unwrap().holder, second.id);
}

#[tokio::test]
async fn a_batch_that_finds_another_at_work_names_it_and_does_nothing() {
    let desk = Desk::open().await;
    let site = desk.site().await;
    let meanwhile = async {
        let second = nightly(&site, &(), async { panic!("the second batch ran its drill") }).await?;
        let process = format!("process {}", std::process::id());
        assert!(matches!(second, Night::Busy(Some(held)) if held.description.starts_with(&process)));
        Ok(())
    };
    assert!(matches!(nightly(&site, &(), meanwhile).await.unwrap(), Night::Done(_)));
}

#[tokio::test]
async fn a_destination_is_held_for_as_long_as_two_deploys_and_a_confirmation_may_take() {
    let destination = Web::destination("touch deploying; until [ -e seen ]; do sleep 0.01; done; exit 1");
    let desk = Desk::with(&format!("{}deploy_timeout = '10h'", destination.replace("'0s'", "'5h'"))).await;
    desk.submit("story", &article("story")).await;
    let site = desk.site().await;
    let looking = async {
        eventually("the deploy begins", async || desk.path("deploying").exists()).await;
        let held = lease::current(&site, "destination:folder").await;
        desk.write("seen", "");
        held.unwrap()
    };
    let (_, held) = tokio::join!(desk.troubled_nightly(), looking);
    assert!(held.unwrap().expires_at - site.clock.now() > TimeDelta::hours(25));
}
