//! The sources that a batch has read. The recent ones stay in memory, and the rest wait in a temporary file.

use std::collections::VecDeque;
use std::fs::File;
use std::io;
use std::os::unix::fs::FileExt;
use std::sync::{Arc, Mutex, MutexGuard};

use rustc_hash::FxHashMap;
use tokio::sync::OnceCell;

use crate::domain::check::citation::Citation;
use crate::domain::figure::Source;
use crate::domain::source::{Content, Fetched, Snapshot};

/// Counted as text. A source's index of figures is a few times that.
const BYTES_IN_MEMORY: usize = 6 << 20;

/// How many of the oldest sources each new one may push out. More than one, so that a backlog shrinks.
const EVICTIONS_PER_READ: usize = 8;

type Slot = Arc<OnceCell<Arc<Source>>>;

#[derive(Default)]
pub struct Shelf(Mutex<State>);

#[derive(Default)]
struct State {
    slots: FxHashMap<Citation, Slot>,
    /// The pages in memory with their sizes, oldest first.
    queue: VecDeque<(Citation, usize)>,
    bytes: usize,
    stowed: FxHashMap<Citation, Stowed>,
    file: Option<File>,
    file_length: u64,
}

/// A page whose text is in the file.
struct Stowed {
    without_text: Snapshot,
    offset: u64,
    length: usize,
}

impl Shelf {
    pub fn knows(&self, citation: &Citation) -> bool {
        let state = self.state();
        state.slots.contains_key(citation) || state.stowed.contains_key(citation)
    }

    /// Awaits `read` only for the first to ask. Everyone who holds a source at the same time holds the same one.
    pub async fn get_or_read(&self, citation: &Citation, read: impl Future<Output = Fetched>) -> Arc<Source> {
        let slot = self.state().slots.entry(citation.clone()).or_default().clone();
        let fill = || async {
            let stowed = self.state().unstow(citation);
            let fetched = match stowed {
                Some(page) => Fetched::Page(page),
                None => read.await,
            };
            if let Fetched::Page(page) = &fetched {
                self.state().admit(citation.clone(), page.content.text.len());
            }
            Arc::new(Source::new(fetched))
        };
        slot.get_or_init(fill).await.clone()
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().expect("no holder panics")
    }
}

impl State {
    fn admit(&mut self, citation: Citation, size: usize) {
        self.bytes += size;
        self.queue.push_back((citation, size));
        for _ in 0..EVICTIONS_PER_READ {
            let Some((oldest, size)) = self.queue.pop_front_if(|_| self.bytes > BYTES_IN_MEMORY) else { return };
            let is_idle = |slot: &Slot| {
                Arc::strong_count(slot) == 1 && slot.get().is_some_and(|source| Arc::strong_count(source) == 1)
            };
            if !self.slots.get(&oldest).is_some_and(is_idle) {
                self.queue.push_back((oldest, size));
                continue;
            }
            self.bytes -= size;
            let slot = self.slots.remove(&oldest);
            if let Some(Fetched::Page(page)) = slot.as_ref().and_then(|slot| slot.get()).map(|source| source.fetched())
            {
                // With no room on disk, the page is fetched again if it is cited again.
                let _ = self.stow(oldest, page);
            }
        }
    }

    fn stow(&mut self, citation: Citation, page: &Snapshot) -> io::Result<()> {
        if self.stowed.contains_key(&citation) {
            return Ok(());
        }
        let file = match &mut self.file {
            Some(file) => file,
            none => none.insert(tempfile::tempfile()?),
        };
        let (offset, length) = (self.file_length, page.content.text.len());
        file.write_all_at(page.content.text.as_bytes(), offset)?;
        self.file_length += length as u64;
        let mut without_text = page.clone();
        without_text.content.text = String::new();
        self.stowed.insert(citation, Stowed { without_text, offset, length });
        Ok(())
    }

    fn unstow(&self, citation: &Citation) -> Option<Snapshot> {
        let Stowed { without_text, offset, length } = self.stowed.get(citation)?;
        let mut text = vec![0; *length];
        self.file.as_ref()?.read_exact_at(&mut text, *offset).ok()?;
        let page = without_text.clone();
        Some(Snapshot { content: Content { text: String::from_utf8(text).ok()?, ..page.content }, ..page })
    }
}
