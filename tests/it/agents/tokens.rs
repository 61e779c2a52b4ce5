//! Tokens for agents and people.

use copydesk::domain::authorship::response::Format;
use copydesk::pipeline::tokens;

use super::provider::Reply;
use super::studio::{MODEL, Studio};
use crate::harness::Desk;

async fn create(desk: &Desk, arguments: &[&str]) -> String {
    desk.run(&[&["token", "create"], arguments].concat()).await.exits(0).stdout.trim().to_owned()
}

#[tokio::test]
async fn a_token_is_stored_hashed_and_stops_working_when_revoked() {
    let studio = Studio::open("", [Reply::text(MODEL, "hola")]).await;
    let served = studio.serve().await;
    assert_eq!(served.ask(Format::Chat, false).await.status(), 200);

    let listed = studio.desk.run(&["--format", "json", "token", "list"]).await.exits(0);
    let row: String =
        sqlx::query_scalar("SELECT t::text FROM tokens t").fetch_one(&mut studio.desk.sql().await).await.unwrap();
    assert!(!format!("{row}{}", listed.stdout).contains(&served.token[20..]));

    studio.desk.run(&["token", "revoke", &listed.json()[0]["id"].to_string()]).await.exits(0).says("revoked");
    assert_eq!(served.ask(Format::Chat, false).await.status(), 401);
}

#[tokio::test]
async fn neither_an_agent_nor_a_person_can_stand_in_for_the_other() {
    let studio = Studio::open("", [Reply::text(MODEL, "hola")]).await;
    let mut served = studio.serve().await;
    let person = create(&studio.desk, &["--person", "daily"]).await;
    let (mut conn, now) = (studio.desk.sql().await, studio.desk.site().await.clock.now());
    assert_eq!(tokens::person(&mut conn, &person, now).await.unwrap().unwrap().name, "daily");
    assert!(tokens::person(&mut conn, &served.token, now).await.unwrap().is_none());

    served.token = person;
    assert_eq!(served.ask(Format::Chat, false).await.status(), 401);
}

#[tokio::test]
async fn a_token_expires() {
    let desk = Desk::open().await;
    let token = create(&desk, &["--task", "daily", "--expires-in", "3d"]).await;
    for is_valid in [true, false] {
        desk.days_pass(2);
        let agent = tokens::agent(&mut desk.sql().await, &token, desk.site().await.clock.now()).await.unwrap();
        assert_eq!(agent.is_some(), is_valid);
    }
}

#[tokio::test]
async fn a_token_needs_a_holder_that_exists() {
    let desk = Desk::open().await;
    desk.run(&["token", "create", "--task", "weekly"]).await.exits(2).says("weekly");
    desk.run(&["token", "create", "--person", " "]).await.exits(2).says("needs a name");
    desk.run(&["token", "revoke", "9"]).await.exits(2).says("token list");
}

#[tokio::test]
async fn a_token_in_a_draft_is_caught_as_a_secret() {
    let desk = Desk::open().await;
    let token = create(&desk, &["--task", "daily"]).await;
    desk.write("leak.md", crate::harness::article_saying("leak", &format!("Use {token} to call it.")));
    assert!(!desk.run(&["check", "leak.md"]).await.exits(1).says("secrets").stdout.contains(&token));
}
