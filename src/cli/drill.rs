//! `copydesk drill`.

use anyhow::Result;

use super::Context;
use super::output::{DIM, Exit, GREEN, RED, printable};
use crate::agent::drill::drill;
use crate::domain::drill::{Showing, Trial, failures};
use crate::pipeline::scratch::OVERRIDES;

pub async fn run(context: &Context) -> Result<Exit> {
    let trials = drill(&context.site().await?).await?;
    context.out.emit_all(&trials, describe);
    context.out.say(format!("{DIM}The site's own settings, but for: {OVERRIDES}.{DIM:#}"));
    let Some(failed) = failures(&trials) else { return Ok(Exit::Done) };
    context.out.say(format!("{RED}Failed{RED:#}: {failed}. Nothing new is published until a drill passes."));
    Ok(Exit::Refused)
}

fn describe(Trial { brake, result, detail }: &Trial) -> String {
    let style = match result {
        Showing::Ok => GREEN,
        Showing::Failed => RED,
        Showing::NotInUse => DIM,
    };
    format!("{style}{result:>12}{style:#} {brake:<16} {DIM}{}{DIM:#}", printable(detail))
}
