//! Backups, made and read by PostgreSQL's own programs.

use std::fs::File;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, bail};
use sqlx::PgConnection;

use super::database::{Database, Server};
use super::programs::{Programs, succeed};
use crate::domain::stop::Stop;

/// Runs in the transaction that restores, so no crash leaves a restored site unfrozen. The reason is kept only where a
/// person's freeze lies underneath. Leases belonged to processes of another time.
const FREEZE: &str = "
SET search_path = :schema;
DELETE FROM leases;
INSERT INTO acts (kind, actor, reason, occurred_at) VALUES ('restore', :'actor',
    (SELECT CASE kind WHEN 'freeze' THEN coalesce(reason, 'frozen before the backup') ELSE reason END FROM current_freeze), now());
";

/// One of PostgreSQL's client programs, pointed at the database.
pub fn client(database: &Database, name: &str) -> Result<Command> {
    let programs = match &database.server {
        Server::Private(cluster) => cluster.programs()?,
        Server::Outside(_) => Programs::newest_with(name)?,
    };
    let mut command = programs.command(name);
    database.address.point(&mut command);
    Ok(command)
}

/// Writes a consistent copy of the site's schema to `file`, in `pg_dump`'s custom format.
pub async fn back_up(database: &Database, file: &Path) -> Result<()> {
    let schema = schema(&mut *database.acquire().await?).await?;
    let folder = file.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new("."));
    // It is made private, as it holds quarantined drafts with whatever secrets they had.
    let unfinished =
        tempfile::NamedTempFile::new_in(folder).with_context(|| format!("cannot write in {}", folder.display()))?;
    let mut dump = client(database, "pg_dump")?;
    succeed(
        dump.args(["--format=custom", "--no-owner", "--no-privileges", "--schema", &schema.quoted, "--file"])
            .arg(unfinished.path()),
    )?;
    unfinished.persist(file).with_context(|| format!("cannot write {}", file.display()))?;
    Ok(File::open(folder)?.sync_all()?)
}

/// Loads a backup into a database that holds no articles, and freezes the site.
pub async fn restore(database: &Database, file: &Path, actor: &str) -> Result<()> {
    let mut conn = database.acquire().await?;
    let schema = schema(&mut conn).await?;
    let has_tables = sqlx::query_scalar("SELECT to_regclass('revisions') IS NOT NULL").fetch_one(&mut *conn).await?;
    if has_tables && sqlx::query_scalar("SELECT EXISTS (SELECT FROM revisions)").fetch_one(&mut *conn).await? {
        bail!(Stop::Refused(
            "this database holds articles, and nothing is overwritten; run `copydesk db stop` and move .copydesk/postgres \
             away, or name an empty database in COPYDESK_DATABASE_URL"
                .into()
        ));
    }
    let programs = Programs::newest_with("pg_restore")?;
    let contents = succeed(programs.command("pg_restore").args(["--list", "--schema", &schema.name]).arg(file));
    if !contents
        .map_err(|error| Stop::Usage(format!("{} is not a backup: {error}", file.display())))?
        .contains(" transitions ")
    {
        bail!(Stop::Usage(format!(
            "{} holds no site in the schema `{}`, which is this database's",
            file.display(),
            schema.name
        )));
    }

    let script = tempfile::NamedTempFile::new()?;
    let mut unpack = programs.command("pg_restore");
    unpack.args(["--clean", "--if-exists", "--no-owner", "--no-privileges", "--schema", &schema.name, "--file"]);
    succeed(unpack.arg(script.path()).arg(file))?;
    std::io::Write::write_all(&mut File::options().append(true).open(script.path())?, FREEZE.as_bytes())?;
    let mut psql = programs.command("psql");
    database.address.point(&mut psql);
    psql.args(["--no-psqlrc", "--quiet", "--single-transaction", "--set=ON_ERROR_STOP=1"]);
    psql.args([format!("--set=schema={}", schema.quoted), format!("--set=actor={actor}")]);
    succeed(psql.arg("--file").arg(script.path())).map(drop)
}

#[derive(sqlx::FromRow)]
struct Schema {
    name: String,
    quoted: String,
}

async fn schema(conn: &mut PgConnection) -> Result<Schema> {
    Ok(sqlx::query_as("SELECT current_schema()::text AS name, quote_ident(current_schema()) AS quoted")
        .fetch_one(conn)
        .await?)
}
