//! `db backup` and `db restore`.

use std::os::unix::fs::MetadataExt;

use copydesk::domain::lifecycle::State;

use crate::harness::postgres::{self, Janitor};
use crate::harness::{Desk, Ran, article, article_saying, command_in, copydesk};

async fn with_own_database() -> Desk {
    let mut desk = Desk::open().await;
    desk.database_url = postgres::shared().new_database().await;
    desk
}

#[tokio::test]
async fn a_backup_carries_a_site_whole_between_servers_and_arrives_frozen() {
    let desk = with_own_database().await;
    let _janitor = Janitor::of(desk.root());
    let source = desk.source("exports", "Exports rose 4% over the spring.").await;
    desk.submit("wrong", &article_saying("wrong", &format!("Exports [rose 14%]({source}) over the spring."))).await;
    desk.publish("story").await;
    desk.submit("waiting", &article("waiting")).await;
    desk.run(&["db", "backup", "outside.dump"]).await.exits(0);
    assert_eq!(desk.path("outside.dump").metadata().unwrap().mode() & 0o077, 0);
    desk.run(&["db", "restore", "outside.dump"]).await.exits(1).says("nothing is overwritten");

    let private = async |arguments: &[&str]| Ran::of(&mut copydesk(desk.root(), arguments)).await;
    private(&["list"]).await.exits(0);
    private(&["db", "restore", "copydesk.toml"]).await.exits(2).says("is not a backup");
    private(&["db", "restore", "outside.dump"]).await.exits(0);
    for command in
        [&["list", "--format", "json"][..], &["show", "wrong", "--replay", "--format", "json"], &["show", "story"]]
    {
        assert_eq!(private(command).await.exits(0).stdout, desk.run(command).await.stdout);
    }
    private(&["advance"]).await.exits(3).says("restored from a backup");
    private(&["thaw"]).await.exits(1);
    private(&["db", "shell", "--", "-c", "DELETE FROM transitions"]).await.exits(1).says("append-only");

    let page = desk.read("content/story.md");
    desk.write("content/story.md", "changed since the backup");
    private(&["reconcile"]).await.exits(1);
    private(&["gate"]).await.exits(1);
    desk.write("content/story.md", page);
    private(&["reconcile"]).await.exits(0);
    private(&["nightly"]).await.exits(0).says("1 published");

    private(&["freeze", "--reason", "moving house"]).await.exits(0);
    private(&["db", "backup", "private.dump"]).await.exits(0);
    let url = postgres::shared().new_database().await;
    let outside = async |arguments: &[&str]| Ran::of(desk.command(arguments).env("COPYDESK_DATABASE_URL", &url)).await;
    outside(&["db", "restore", "private.dump"]).await.exits(0);
    outside(&["reconcile"]).await.exits(0);
    outside(&["gate"]).await.exits(1).says("moving house").says("2 of 5 used");
    outside(&["thaw"]).await.exits(0);
}

#[tokio::test]
async fn a_backup_from_before_a_publication_stays_frozen_until_that_page_is_imported() {
    let mut desk = with_own_database().await;
    desk.submit("later", &article("later")).await;
    desk.run(&["db", "backup", "old.dump"]).await.exits(0);
    desk.run(&["nightly"]).await.exits(0);
    let pages = desk.files("content");

    desk.database_url = postgres::shared().new_database().await;
    desk.configure("");
    desk.run(&["db", "restore", "old.dump"]).await.exits(0);
    desk.run(&["reconcile"]).await.exits(1).says("copydesk import");
    desk.run(&["gate"]).await.exits(1);
    desk.run(&["import", "content"]).await.exits(0);
    desk.run(&["reconcile"]).await.exits(0);
    desk.run(&["nightly"]).await.exits(0);
    assert!(desk.files("content") == pages && desk.state("later").await == State::Published);
}

#[tokio::test]
async fn a_backup_of_another_schema_is_refused_by_name() {
    let desk = Desk::open().await;
    desk.run(&["db", "backup", "schema.dump"]).await.exits(0);
    let other = postgres::new_schema().await;
    Ran::of(desk.command(&["db", "restore", "schema.dump"]).env("COPYDESK_DATABASE_URL", other))
        .await
        .exits(2)
        .says("holds no site in the schema");
}

#[tokio::test]
async fn a_backup_is_not_written_where_it_would_go_out_with_the_site() {
    let desk = Desk::with("site.generator = 'jekyll'").await;
    desk.run(&["db", "backup", "site.dump"]).await.exits(1).says("would go out with the site");

    desk.configure("site.generator = 'hugo'");
    desk.write(".gitignore", "/backups/\n");
    desk.write("backups/older.dump", "");
    Ran::of(&mut command_in(desk.root(), "git", &["init", "-q"])).await.exits(0);
    for file in ["site.dump", "static/site.dump"] {
        desk.run(&["db", "backup", file]).await.exits(1).says("would go out with the site");
        assert!(!desk.path(file).exists());
    }
    desk.run(&["db", "backup", "backups/site.dump"]).await.exits(0);
}

#[tokio::test]
async fn nothing_is_restored_over_articles_that_cannot_be_counted() {
    let desk = Desk::open().await;
    desk.run(&["db", "backup", "site.dump"]).await.exits(0);
    desk.submit("story", &article("story")).await;
    sqlx::raw_sql("REVOKE SELECT ON revisions FROM CURRENT_USER").execute(&mut desk.sql().await).await.unwrap();
    desk.run(&["db", "restore", "site.dump"]).await.exits(4).says("permission denied");
    sqlx::raw_sql("GRANT SELECT ON revisions TO CURRENT_USER").execute(&mut desk.sql().await).await.unwrap();
    assert_eq!(desk.state("story").await, State::Draft);
}
