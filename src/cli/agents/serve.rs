//! `copydesk serve`.

use std::collections::BTreeSet;

use anyhow::Result;

use crate::agent::process::{GRACE, Interruptions};
use crate::cli::Context;
use crate::cli::output::Exit;
use crate::server::gateway::{self, Gateway};
use crate::server::{self, Address, Listener};

pub const USUAL_ADDRESS: &str = "127.0.0.1:8470";

#[derive(clap::Args)]
pub struct Args {
    /// PORT, IP:PORT or unix:PATH. Port 0 is any free port
    #[arg(long, value_name = "ADDRESS", default_value = USUAL_ADDRESS)]
    listen: Address,
}

pub async fn run(args: Args, context: &Context) -> Result<Exit> {
    let site = context.site().await?;
    let gateway = Gateway::new(&site, None, gateway::keys_from_the_environment()?)?;
    for fault in BTreeSet::from_iter(site.settings.tasks.keys().flat_map(|task| gateway.faults(task))) {
        eprintln!("warning: {fault}; calls to it will be refused");
    }
    let mut interruptions = Interruptions::listen()?;
    let listener = Listener::bind(&args.listen).await?;
    let address = listener.address.to_string();
    context.out.emit(&serde_json::json!({ "listening": address }), || format!("listening on {address}"));
    tokio::select! {
        served = listener.serve(server::routes(&gateway)) => served?,
        () = interruptions.next() => {}
    }
    // Calls that are nearly done may finish. The rest are broken off, and keep their reservations.
    let _ = tokio::time::timeout(GRACE, gateway.settled()).await;
    gateway.close().await;
    Ok(Exit::Done)
}
