//! `copydesk init`.

use anyhow::Result;
use chrono_tz::Tz;
use url::Url;

use super::Context;
use super::output::{Exit, printable};
use crate::domain::page::Generator;
use crate::pipeline::init::{Done, Wishes, init};

#[derive(clap::Args)]
pub struct Args {
    /// The site's address [default: the generator's]
    #[arg(long, value_name = "URL", value_parser = web_address)]
    base_url: Option<Url>,
    /// The time zone in which weeks are counted [default: the generator's, then the system's]
    #[arg(long, value_name = "ZONE", value_parser = zone)]
    timezone: Option<Tz>,
}

pub fn run(args: Args, context: &Context) -> Result<Exit> {
    let done = init(&context.folder, Wishes { base_url: args.base_url, timezone: args.timezone })?;
    context.out.emit(&done, || printable(&describe(&done)));
    Ok(Exit::Done)
}

fn web_address(written: &str) -> Result<Url, String> {
    written.parse().map_err(|error| format!("{error}; write it like https://example.org"))
}

fn zone(written: &str) -> Result<Tz, &'static str> {
    written.parse().map_err(|_| "no such time zone; write it like Europe/Madrid or UTC")
}

fn describe(done: &Done) -> String {
    let mut lines = Vec::new();
    if done.generator != Generator::None {
        lines.push(format!("This site is built with {}; articles go to {}/.", done.generator, done.content));
    }
    for (verb, files) in [("Created", &done.created), ("Added ignore rules to", &done.extended)] {
        lines.extend((!files.is_empty()).then(|| format!("{verb} {}", files.join(", "))));
    }
    if done.created.is_empty() && done.extended.is_empty() {
        lines.push("Everything is in place already.".to_owned());
    }
    lines.extend(done.advice.iter().map(|advice| format!("note: {advice}")));
    lines.push("\nNext:".to_owned());
    let mut next = |command: &str, what: &str| lines.push(format!("  copydesk {command:<28} # {what}"));
    if done.articles > 0 {
        let content = shlex::try_quote(&done.content).unwrap_or_default();
        next(&format!("import {content}"), &format!("adopt the articles already there ({})", done.articles));
    }
    next("submit first.md --human", "hand in an article of your own");
    next("nightly", "check it and publish it");
    lines.join("\n")
}
