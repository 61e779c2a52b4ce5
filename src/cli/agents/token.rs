//! `copydesk token`.

use std::time::Duration;

use anyhow::Result;
use serde::Serialize;

use crate::cli::output::{Exit, printable};
use crate::cli::{Actor, Context};
use crate::pipeline::Site;
use crate::pipeline::tokens::{self, Issued, Kind, Terms, Token};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Make a token and print it. Only its hash is kept
    Create(Create),
    /// List the tokens of agents and people
    List,
    /// End a token at once
    Revoke {
        /// Its number in `token list`
        id: i64,
        #[command(flatten)]
        actor: Actor,
    },
}

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("holder").required(true))]
pub struct Create {
    /// For the agent that writes for this task
    #[arg(long, group = "holder")]
    task: Option<String>,
    /// For this person
    #[arg(long, group = "holder", value_name = "NAME")]
    person: Option<String>,
    /// Let it expire after this long, such as 90d
    #[arg(long, value_name = "TIME", value_parser = humantime::parse_duration)]
    expires_in: Option<Duration>,
    #[command(flatten)]
    actor: Actor,
}

#[derive(Serialize)]
struct Created<'a> {
    token: &'a str,
    #[serde(flatten)]
    record: &'a Token,
}

pub async fn run(command: Command, context: &Context) -> Result<Exit> {
    let (site, out) = (context.site().await?, context.out);
    match command {
        Command::Create(create) => {
            let Issued { token, secret } = tokens::create(&site, &create.terms(&site)?, &create.actor.name()).await?;
            // Standard output holds the token alone, so that a script can capture it.
            out.emit(&Created { token: &secret, record: &token }, || {
                eprintln!("{}; it will not be shown again", describe(&site, &token));
                &secret
            });
        }
        Command::List => {
            let all = tokens::list(&site).await?;
            all.iter().for_each(|token| out.emit(token, || describe(&site, token)));
            if all.is_empty() {
                out.say("no tokens; `copydesk token create` makes one");
            }
        }
        Command::Revoke { id, actor } => {
            let token = tokens::revoke(&site, id, &actor.name()).await?;
            out.emit(&token, || describe(&site, &token));
        }
    }
    Ok(Exit::Done)
}

impl Create {
    fn terms(&self, site: &Site) -> Result<Terms> {
        let terms = match &self.task {
            Some(task) => Terms::new(Kind::Agent, task),
            None => Terms::new(Kind::Person, self.person.as_deref().unwrap_or_default()),
        };
        Ok(match self.expires_in {
            Some(term) => terms.lasting(term, site.clock.now())?,
            None => terms,
        })
    }
}

fn describe(site: &Site, token: &Token) -> String {
    let (event, instant) = match (token.revoked_at, token.terms.expires_at) {
        (Some(revoked), _) => ("revoked", revoked),
        (None, Some(end)) if end <= site.clock.now() => ("expired", end),
        (None, Some(end)) => ("valid until", end),
        (None, None) => ("created", token.created_at),
    };
    let Terms { kind, holder, .. } = &token.terms;
    printable(&format!("token {}: {kind} {holder}, {event} {}", token.id, site.calendar.show(instant)))
}
