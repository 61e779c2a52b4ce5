//! Is the site set up so that tonight's batch can work?

use std::os::unix::fs::MetadataExt;
use std::path::Path;

use anyhow::Result;
use rustix::fs::{Access, access};

use super::{Ailment, Health};
use crate::config::destinations::Destination;
use crate::config::{FILE_NAME, PRIVATE_FOLDER, Settings};
use crate::notify;

pub(super) fn examine(settings: &Settings, health: &mut Health) -> Result<()> {
    for exposed in settings.site.exposure(settings)? {
        health.fault(Ailment::Exposed, exposed, "`copydesk nightly` refuses to run until that is done");
    }
    permissions(settings, health);

    let mut commands = Vec::from_iter(settings.announce.iter().map(|announce| ("announce", announce.command.clone())));
    for destination in settings.destinations() {
        match destination {
            Destination::Folder(folder) => commands.extend(folder.deploy.map(|command| ("deploy", command))),
            Destination::Devto(devto) if std::env::var_os(&devto.key_env).is_none_or(|key| key.is_empty()) => {
                health.fault(
                    Ailment::Destination,
                    format!("{} is not set", devto.key_env),
                    "put the dev.to API key in it",
                );
            }
            Destination::Devto(_) => {}
        }
    }
    for (purpose, command) in commands {
        if which::which_in(&command.program, std::env::var_os("PATH"), &settings.root).is_err() {
            let message = format!("the {purpose} command `{}` cannot be found or run", command.program);
            health.fault(Ailment::Destination, message, "install it, make it executable, or give its full path");
        }
    }

    let channels = notify::channels(&settings.notify);
    let faults = channels.iter().map(|channel| (channel.name(), channel.fault()));
    for (name, fault) in
        faults.chain(settings.notify.heartbeat.iter().map(|monitor| ("heartbeat", monitor.url().err())))
    {
        if let Some(fault) = fault {
            health.fault(Ailment::Messages, format!("`{name}` cannot be used: {fault}"), "see to it under [notify]");
        }
    }
    if settings.notify.heartbeat.is_none() {
        health
            .notes
            .push("there is no `heartbeat` under [notify], so nobody is told if the batch stops running".into());
    }
    Ok(())
}

fn permissions(settings: &Settings, health: &mut Health) {
    let site = &settings.site;
    let private = Path::new(PRIVATE_FOLDER);
    let (others_write, others_read, write_help) = (0o002, 0o006, "o-w");
    let guarded =
        [Path::new(FILE_NAME), &site.facts, &site.content].map(|path| (path.to_owned(), others_write, write_help));
    let secret = [private.to_owned(), private.join("postgres")].map(|path| (path, others_read, "o-rw"));
    for (path, forbidden, mend) in guarded.into_iter().chain(secret) {
        if settings.path(&path).metadata().is_ok_and(|metadata| metadata.mode() & forbidden != 0) {
            let message = format!("{} is open to every account on this machine", path.display());
            health.fault(Ailment::Permissions, message, format!("run `chmod {mend} {}`", path.display()));
        }
    }
    for folder in
        [&site.content, &site.quarantine, &site.inbox, settings.sitemap.path.parent().unwrap_or(Path::new(""))]
    {
        let path = settings.path(folder);
        if path
            .ancestors()
            .find(|folder| folder.exists())
            .is_some_and(|existing| access(existing, Access::WRITE_OK).is_err())
        {
            let message = format!("this account cannot write in {}", path.display());
            health.fault(Ailment::Permissions, message, "give the folder to the account that runs copydesk");
        }
    }
}
