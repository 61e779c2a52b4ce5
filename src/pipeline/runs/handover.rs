//! A draft that an agent hands over as text, not as a file.
//!
//! Whether a run's drafts must wait for a person is known only when it ends, and a revision never changes. So they are
//! kept aside until then, out of the agent's reach, and stored with the files that it wrote.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::config::PRIVATE_FOLDER;
use crate::domain::article::Draft;
use crate::domain::lifecycle::State;
use crate::domain::stop::Stop;
use crate::drafts;
use crate::pipeline::Site;
use crate::pipeline::authorship::Evidence;
use crate::pipeline::submit::{Answer, Counter, Offer, Submission};
use crate::pipeline::tokens::Agent;
use crate::store::standings;

/// Where the drafts of the run that is going on are kept, and how many new articles the gate granted it.
#[derive(Clone, Debug)]
pub struct Tray {
    pub(super) folder: PathBuf,
    pub(super) room: u32,
}

impl Tray {
    /// The slugs of the drafts in it.
    pub fn slugs(&self) -> Result<Vec<String>> {
        let slug = |file: &PathBuf| Some(file.parent()?.file_name()?.to_str()?.to_owned());
        Ok(drafts::find_untrusted(&self.folder)?.iter().filter_map(slug).collect())
    }

    /// How many more new articles it has room for.
    pub async fn room_left(&self, site: &Site) -> Result<u32> {
        let slugs = self.slugs()?;
        let slugs: Vec<_> = slugs.iter().map(String::as_str).collect();
        let taken = standings::of_slugs(&mut *site.conn().await?, &slugs).await?;
        let has_room = |slug: &str| taken.iter().any(|it| it.slug == slug && it.state != State::Quarantined);
        Ok(self.room.saturating_sub(slugs.iter().filter(|slug| !has_room(slug)).count().try_into()?))
    }

    fn file_for(&self, draft: &Draft) -> PathBuf {
        self.folder.join(&draft.article.slug).join("index.md")
    }

    fn holds(&self, draft: &Draft) -> bool {
        std::fs::read(self.file_for(draft)).is_ok_and(|kept| kept == draft.article.text.as_bytes())
    }
}

/// Whether these very bytes were handed in before.
pub async fn is_known(site: &Site, tray: Option<&Tray>, draft: &Draft) -> Result<bool> {
    let newest = standings::of_slugs(&mut *site.conn().await?, &[&draft.article.slug]).await?.pop();
    Ok(tray.is_some_and(|tray| tray.holds(draft)) || newest.is_some_and(|it| it.sha256 == hex::encode(draft.sha256())))
}

/// Takes `draft` into the run's `tray` or, from an agent with its own scheduler, stores it. Doing so twice is harmless.
pub async fn hand_over(site: &Site, agent: &Agent, tray: Option<&Tray>, draft: Draft) -> Result<Answer> {
    let received = site.settings.path(PRIVATE_FOLDER).join("received").join(&agent.task);
    let file = tray.map_or(received.join(format!("{}.md", draft.article.slug)), |tray| tray.file_for(&draft));
    let (actor, text) = (format!("token {} of {}", agent.token, agent.task), draft.article.text.clone());
    let room = tray.map(|tray| tray.room);
    let submission = Submission { room, ..Submission::new(&actor, Some(&agent.task), &Evidence::None) };

    // The turn also keeps two drafts of one run from taking the same room.
    let mut turn = site.turn().await?;
    let earlier = tray.map(|tray| drafts::find_untrusted(&tray.folder)).transpose()?.unwrap_or_default();
    let is_in_tray = tray.is_some_and(|tray| tray.holds(&draft));
    let read = |path: &PathBuf| Offer { file: path.display().to_string(), draft: drafts::read(path) };
    let mut offers: Vec<_> = earlier.iter().filter(|path| **path != file).map(read).collect();
    offers.push(Offer { file: file.display().to_string(), draft: Ok(draft) });
    let receipts = Counter::open(site, submission)?.take_in(&mut turn, &offers).await?;
    let mut answer = receipts.into_iter().next_back().context("a draft got no answer")?.answer;

    if let Answer::Stored(stored) = &mut answer {
        if stored.is_new && stored.state == State::Quarantined {
            let why = "this run has handed in as many new articles as the quota has room for";
            return Ok(Answer::Refused(Stop::Refused(why.into())));
        }
        stored.is_new &= !is_in_tray;
        site.settings.private_folder("received")?;
        keep(&file, &text).with_context(|| format!("cannot write {}", file.display()))?;
    }
    // For a run, all that was a rehearsal.
    if tray.is_none() {
        turn.commit().await?;
    }
    Ok(answer)
}

fn keep(file: &Path, text: &str) -> Result<()> {
    let folder = file.parent().context("a file has a folder")?;
    std::fs::create_dir_all(folder)?;
    let mut whole = tempfile::NamedTempFile::new_in(folder)?;
    whole.write_all(text.as_bytes())?;
    whole.as_file().sync_all()?;
    Ok(whole.persist(file).map(drop)?)
}
