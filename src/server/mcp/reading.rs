//! The tools that read evidence, a part at a time.

use std::collections::VecDeque;

use std::sync::{Arc, Mutex};

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use super::{Answer, Caller, Failure};
use crate::domain::check::citation::Citation;
use crate::domain::check::secrets;
use crate::domain::page::is_hidden;
use crate::domain::source::{Fetched, Snapshot};
use crate::drafts;
use crate::fetch::{self, Fetcher};
use crate::pipeline::examine;

/// Bytes of text in one answer: about 5,000 tokens.
const PART: usize = 20_000;
const PAGES_KEPT: usize = 4;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Source {
    /// An http or https address.
    url: String,
    /// To read on, the `next_offset` of the last answer.
    #[serde(default)]
    offset: usize,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Facts {
    /// A file, such as `facts/prices.csv`. Leave it out to list them.
    path: Option<String>,
    /// To read on, the `next_offset` of the last answer.
    #[serde(default)]
    offset: usize,
}

/// The long pages that were read last, by task and address, so that reading on meets the same text.
#[derive(Default)]
pub struct Recent(Mutex<VecDeque<(String, Arc<Snapshot>)>>);

impl Recent {
    fn find(&self, key: &str) -> Option<Arc<Snapshot>> {
        self.0.lock().expect("no holder panics").iter().find(|(kept, _)| kept == key).map(|(_, page)| page.clone())
    }

    fn keep(&self, key: String, page: Arc<Snapshot>) {
        let mut pages = self.0.lock().expect("no holder panics");
        pages.retain(|(kept, _)| *kept != key);
        pages.push_front((key, page));
        pages.truncate(PAGES_KEPT);
    }
}

pub async fn source(Caller { site, agent }: &Caller, recent: &Recent, Source { url, offset }: Source) -> Answer {
    let Some(Citation::Web(url)) = Citation::parse(&url) else {
        return Err(Failure::new("bad_arguments", "`url` is not a web address", "begin it with https://"));
    };
    let key = format!("{} {url}", agent.task);
    let page = match recent.find(&key).filter(|_| offset > 0) {
        Some(page) => page,
        None => {
            Arc::new(page(Fetcher::new(&examine::rules(&site.settings), site.clock.clone()).fetch(&url, None).await)?)
        }
    };
    let mut answer = part(&page.content.text, offset);
    answer["url"] = json!(page.url);
    if page.content.text.len() > PART {
        recent.keep(key, page);
    }
    Ok(answer)
}

fn page(fetched: Fetched) -> Result<Snapshot, Failure> {
    match fetched {
        Fetched::Page(page) => Ok(page),
        Fetched::Banned { host } => Err(Failure::new("banned", format!("{host} is banned here"), "do not link to it")),
        Fetched::NotEvidence { cause } => Err(Failure::new("not_evidence", cause, "find another source")),
        Fetched::Unavailable { cause } => Err(Failure::new("unavailable", cause, "try later, or find another source")),
    }
}

pub async fn facts(Caller { site, .. }: &Caller, Facts { path, offset }: Facts) -> Answer {
    let folder = site.settings.path(&site.settings.site.facts);
    let Some(path) = path else {
        let entries = walkdir::WalkDir::new(&folder).min_depth(1).sort_by_file_name().into_iter();
        let files = entries.filter_entry(|entry| !is_hidden(entry.file_name())).flatten();
        let line =
            |file: walkdir::DirEntry| Some(format!("facts/{}\n", file.path().strip_prefix(&folder).ok()?.display()));
        return Ok(part(
            &files.filter(|entry| entry.file_type().is_file()).filter_map(line).collect::<String>(),
            offset,
        ));
    };
    let bytes = drafts::read_fact(&folder, &path, fetch::MAX_SOURCE_BYTES);
    let bytes = bytes.map_err(|refusal| Failure::new("unreadable", format!("{path} {refusal}"), "ask for the list"))?;
    let content = fetch::read(bytes, None, path).await.or_else(|fetched| page(fetched).map(|page| page.content))?;
    Ok(part(&secrets::blank(&content.text), offset))
}

fn part(text: &str, offset: usize) -> Value {
    let start = text.floor_char_boundary(offset);
    let end = text.floor_char_boundary(start + PART);
    // A figure that is cut in two would be misread, so a part ends at a line's end where it can.
    let line_end = text[start..end].rfind('\n').filter(|at| end < text.len() && *at > PART / 2);
    let end = line_end.map_or(end, |at| start + at + 1);
    json!({ "text": text[start..end], "length": text.len(), "next_offset": (end < text.len()).then_some(end) })
}
