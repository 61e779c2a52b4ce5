//! The rules that keep drafts and secrets out of git and out of the generator's sight.

use std::fs::{self, File};
use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result};
use regex::Regex;

use super::Done;
use crate::config::site::found::{Found, text};
use crate::config::site::slashed;
use crate::config::{FILE_NAME, PRIVATE_FOLDER, Settings};
use crate::domain::page::Generator;

/// Under Jekyll 3, an `exclude` list takes the place of this one.
const JEKYLL_EXCLUDES: &str =
    "Gemfile, Gemfile.lock, node_modules, vendor/bundle, vendor/cache, vendor/gems, vendor/ruby";

pub fn add_rules(settings: &Settings, found: &Found, done: &mut Done) -> Result<()> {
    let site = &settings.site;
    let mut extend = |name: &Path, change: &dyn Fn(&str) -> String| -> Result<()> {
        let old = text(&settings.path(name))?;
        let new = change(old.as_deref().unwrap_or_default());
        if old.as_ref() != Some(&new) {
            let path = settings.path(name);
            // Appending leaves the operator's bytes alone, whatever their encoding.
            let written = match new.strip_prefix(old.as_deref().unwrap_or_default()) {
                Some(added) => File::options()
                    .create(true)
                    .append(true)
                    .open(path)
                    .and_then(|mut file| file.write_all(added.as_bytes())),
                None => fs::write(path, &new),
            };
            written.with_context(|| format!("cannot write {}", name.display()))?;
            if old.is_some() { &mut done.extended } else { &mut done.created }.push(slashed(name));
        }
        Ok(())
    };
    let private = [&*site.inbox, &site.quarantine, Path::new(PRIVATE_FOLDER)];
    let private = private.into_iter().filter(|folder| folder.is_relative() && !folder.starts_with(".."));
    extend(Path::new(".gitignore"), &|old| with_lines(old, private.clone().map(|it| format!("/{}/", slashed(it)))))?;
    match found.generator {
        Generator::Eleventy => {
            let unread = private.chain([&*site.facts]).map(|folder| format!("{}/", slashed(folder)));
            extend(Path::new(".eleventyignore"), &|old| with_lines(old, unread.clone()))
        }
        // Jekyll copies every file that it does not know into the site.
        Generator::Jekyll if found.source.is_empty() && !found.excluded.iter().any(|rule| rule == FILE_NAME) => {
            let config = found.config_file.as_deref().unwrap_or(Path::new("_config.yml"));
            extend(config, &|old| excluding_settings(old, config.extension().is_some_and(|it| it == "toml")))
        }
        _ => Ok(()),
    }
}

fn with_lines(old: &str, wanted: impl Iterator<Item = String>) -> String {
    let missing: Vec<_> = wanted.filter(|line| !old.lines().any(|known| known.trim() == line)).collect();
    if missing.is_empty() { old.to_owned() } else { appended(old, &missing.join("\n")) }
}

fn appended(old: &str, rules: &str) -> String {
    let gap = match old {
        "" => "",
        _ if old.ends_with('\n') => "\n",
        _ => "\n\n",
    };
    let added = format!("{gap}# copydesk: never to be published\n{rules}\n");
    old.to_owned() + &if old.contains("\r\n") { added.replace('\n', "\r\n") } else { added }
}

/// Jekyll's settings with one more item in `exclude`. A list in a form not known here is left for the operator.
fn excluding_settings(old: &str, is_toml: bool) -> String {
    let pattern = |source: &str| Regex::new(source).expect("a valid pattern");
    let in_brackets = pattern(r"(?m)^exclude\s*[:=]\s*\[");
    let in_lines = pattern(r"(?m)^exclude *:[ \t]*(?:#.*)?(\r?\n)(?:[ \t]*(?:#.*)?\r?\n)*([ \t]*)- ");
    let key = pattern(r"(?m)^exclude\s*[:=].*");
    if in_brackets.is_match(old) {
        in_brackets.replace(old, format!("${{0}}\"{FILE_NAME}\", ")).into_owned()
    } else if in_lines.is_match(old) {
        in_lines.replace(old, format!("${{0}}{FILE_NAME}${{1}}${{2}}- ")).into_owned()
    } else if key.is_match(old) {
        old.to_owned()
    } else if is_toml {
        // A key at the end would belong to the last table.
        format!("exclude = [\"{FILE_NAME}\"]\n{old}")
    } else {
        appended(old, &format!("exclude: [{FILE_NAME}, {JEKYLL_EXCLUDES}]"))
    }
}
