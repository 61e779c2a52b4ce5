//! `copydesk token`.

use std::time::Duration;

use anyhow::Result;
use serde::Serialize;

use crate::cli::output::{Exit, printable};
use crate::cli::{Actor, Context};
use crate::domain::grant::Right;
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
    /// A right. For an agent: call, quota, sources, facts, check, submit, status [default: call, quota]. For a person:
    /// review, edit, retract, freeze [default: all four, at every destination]
    #[arg(long = "grant", value_name = "RIGHT", value_delimiter = ',', value_parser = parse_right)]
    grants: Vec<Right>,
    /// A destination at which it may submit, review, edit or retract: folder or devto
    #[arg(long = "destination", value_name = "NAME", value_delimiter = ',')]
    destinations: Vec<String>,
    /// Let it expire after this long, such as 90d
    #[arg(long, value_name = "TIME", value_parser = humantime::parse_duration)]
    expires_in: Option<Duration>,
    #[command(flatten)]
    actor: Actor,
}

fn parse_right(name: &str) -> Result<Right, String> {
    let known = Right::OF_AGENTS.iter().chain(&Right::OF_PEOPLE).map(Right::to_string);
    name.trim().parse().map_err(|_| format!("the rights are: {}", known.collect::<Vec<_>>().join(", ")))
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
            if let Some(lack) = token.terms.lacking_destinations(&site.settings) {
                eprintln!("warning: it lacks {lack}, so it can change no article; add `{}`", lack.flags());
            }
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
        let terms = terms.granting(&site.settings, &self.grants, &self.destinations)?;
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
    let Terms { kind, holder, grants, destinations, .. } = &token.terms;
    let list = |names: &[String]| if names.is_empty() { "none".to_owned() } else { names.join(", ") };
    let (id, when, grants, destinations) = (token.id, site.calendar.show(instant), list(grants), list(destinations));
    printable(&format!("token {id}: {kind} {holder}, {event} {when}; grants: {grants}; destinations: {destinations}"))
}
