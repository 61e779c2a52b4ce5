//! `copydesk mcp`.

use anyhow::Result;

use crate::cli::output::Exit;
use crate::domain::stop::Stop;
use crate::server::mcp::relay_stdio;

#[derive(clap::Args)]
pub struct Args {
    /// Where `copydesk serve` or the run listens: a URL, PORT or unix:PATH
    #[arg(long, value_name = "ADDRESS", env = "COPYDESK_MCP", default_value = super::serve::USUAL_ADDRESS)]
    server: String,
}

/// Reads no settings and opens no database. The token is not an argument, because `ps` shows those.
pub async fn run(args: Args) -> Result<Exit> {
    let token = std::env::var("COPYDESK_TOKEN").ok().filter(|token| !token.trim().is_empty()).ok_or_else(|| {
        let help = "an MCP client passes on only the variables that its settings name, so name it there";
        Stop::Usage(format!("COPYDESK_TOKEN is not set; {help}"))
    })?;
    relay_stdio(&args.server, &token).await?;
    Ok(Exit::Done)
}
