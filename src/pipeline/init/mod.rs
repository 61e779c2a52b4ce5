//! Moves copydesk into a folder. It makes what is missing, adds ignore rules, and replaces nothing.

mod archive;
mod ignore;
mod plan;

use std::fs::{self, File};
use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result, bail};
use chrono_tz::Tz;
use serde::Serialize;
use url::Url;

use self::plan::Plan;
use crate::config::site::found::Found;
use crate::config::{FILE_NAME, Settings};
use crate::domain::page::Generator;
use crate::domain::stop::Stop;

/// What the operator said, which outranks what is found.
#[derive(Debug, Default)]
pub struct Wishes {
    pub base_url: Option<Url>,
    pub timezone: Option<Tz>,
}

#[derive(Debug, Default, Serialize)]
pub struct Done {
    pub generator: Generator,
    pub content: String,
    /// How many articles the content folder already holds, if this run surveyed it.
    pub articles: usize,
    pub created: Vec<String>,
    /// Files that gained ignore rules.
    pub extended: Vec<String>,
    /// What the operator has yet to do or decide.
    pub advice: Vec<String>,
}

/// Where there are settings already, they stand, and only the folders and ignore rules are made good.
pub fn init(root: &Path, wishes: Wishes) -> Result<Done> {
    let mut done = Done::default();
    let path = root.join(FILE_NAME);
    let found = Found::recognise(root)?;
    if !path.exists() {
        let plan = Plan::new(root, &found, wishes)?;
        let text = plan.render();
        Settings::parse(&text, root).context("the settings that `init` worked out are not valid")?;
        let written = File::create_new(&path).and_then(|mut file| file.write_all(text.as_bytes()));
        written.with_context(|| format!("cannot write {}", path.display()))?;
        done = Done { articles: plan.archive.articles, advice: plan.advice, created: vec![FILE_NAME.into()], ..done };
    } else if wishes.base_url.is_some() || wishes.timezone.is_some() {
        bail!(Stop::Usage(format!("{} exists, and `init` overwrites nothing; edit its [site]", path.display())));
    }
    let settings = Settings::find_or_default(root)?;
    let site = &settings.site;
    let inboxes = settings.tasks.keys().map(|task| site.inbox.join(task));
    for folder in [&site.content, &site.facts, &site.quarantine].into_iter().cloned().chain(inboxes) {
        if !settings.path(&folder).exists() {
            fs::create_dir_all(settings.path(&folder))
                .with_context(|| format!("cannot create {}", folder.display()))?;
            done.created.push(format!("{}/", folder.display()));
        }
    }
    ignore::add_rules(&settings, &found, &mut done)?;
    done.advice.extend(site.exposure(&settings)?);
    Ok(Done { generator: site.generator, content: site.content.display().to_string(), ..done })
}
