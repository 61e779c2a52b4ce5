//! Random commands against the real database, and against a machine simple enough to be plainly right.

use std::collections::BTreeMap;

use copydesk::domain::lifecycle::State::{self, Draft, Published, Quarantined, Ready, Retracted, Verified};
use copydesk::pipeline::advance::{Scope, advance};
use copydesk::pipeline::delivery::deliver;
use copydesk::pipeline::review::{self, Seen};
use copydesk::pipeline::submit::Answer;
use copydesk::view;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};

use crate::harness::{Desk, EDITOR, article_saying};

const SLUGS: [&str; 5] = ["anchor", "buoy", "crane", "dock", "ebb"];
/// The last has a figure with no source.
const TEXTS: [&str; 3] = ["The binder is green.", "The binder is blue.", "The binder holds 412 notes."];
const LIMIT: usize = 2;

#[derive(Clone, Copy, Debug)]
enum Command {
    Submit(&'static str, &'static str),
    Advance(State),
    Approve(&'static str),
    Reject(&'static str),
    Retry(&'static str),
    Retract(&'static str),
    Freeze(bool),
    NextWeek,
}

#[derive(Clone, Debug)]
struct Revision {
    slug: &'static str,
    text: &'static str,
    state: State,
    approved: bool,
}

/// Revisions that are replaced are dropped; the rest stand oldest first.
#[derive(Default)]
struct Reference {
    needs_approval: bool,
    revisions: Vec<Revision>,
    frozen: bool,
    used: usize,
}

impl Reference {
    fn has(&self, slug: &str, state: State) -> bool {
        self.revisions.iter().any(|revision| revision.slug == slug && revision.state == state)
    }

    fn pending(&mut self, slug: &str) -> Option<&mut Revision> {
        let is_closed = self.has(slug, Retracted);
        self.revisions.iter_mut().find(|revision| revision.slug == slug && revision.state.is_pending() && !is_closed)
    }

    /// Returns whether the command is accepted.
    fn obey(&mut self, command: Command) -> bool {
        match command {
            Command::Submit(slug, _) if self.has(slug, Retracted) => return false,
            Command::Submit(slug, text) => {
                if self
                    .revisions
                    .iter()
                    .rfind(|revision| revision.slug == slug)
                    .is_none_or(|newest| newest.text != text)
                {
                    self.revisions.retain(|revision| revision.slug != slug || !revision.state.is_pending());
                    self.revisions.push(Revision { slug, text, state: Draft, approved: false });
                }
            }
            Command::Advance(to) => self.advance(to),
            Command::Approve(slug) => match self.pending(slug) {
                Some(revision) if revision.state != Quarantined && !revision.approved => revision.approved = true,
                _ => return false,
            },
            Command::Reject(slug) | Command::Retry(slug) => match (command, self.pending(slug)) {
                (Command::Retry(_), Some(revision)) if revision.state == Quarantined => revision.state = Draft,
                (Command::Reject(_), Some(revision)) if revision.state != Quarantined => {
                    (revision.state, revision.approved) = (Quarantined, false)
                }
                _ => return false,
            },
            Command::Retract(slug) if !self.has(slug, Published) => return self.has(slug, Retracted),
            Command::Retract(slug) => {
                for revision in self.revisions.iter_mut().filter(|revision| revision.slug == slug) {
                    revision.state = if revision.state == Published { Retracted } else { Quarantined };
                }
            }
            Command::Freeze(frozen) => self.frozen = frozen,
            Command::NextWeek => self.used = 0,
        }
        true
    }

    fn advance(&mut self, to: State) {
        for index in 0..self.revisions.len() {
            let is_correction = self.has(self.revisions[index].slug, Published);
            let revision = &mut self.revisions[index];
            if revision.state == Draft {
                revision.state = if revision.text == TEXTS[2] { Quarantined } else { Verified };
                revision.approved &= revision.state == Verified;
            }
            if revision.state == Verified && to >= Ready && (revision.approved || !self.needs_approval) {
                revision.state = Ready;
            }
            if revision.state == Ready && to == Published && !self.frozen && (is_correction || self.used < LIMIT) {
                revision.state = Published;
                self.used += usize::from(!is_correction);
            }
        }
        let all = self.revisions.clone();
        let newest_live = |slug| all.iter().rposition(|revision| revision.slug == slug && revision.state == Published);
        let kept = all
            .iter()
            .enumerate()
            .filter(|(index, revision)| revision.state != Published || newest_live(revision.slug) == Some(*index));
        self.revisions = kept.map(|(_, revision)| revision.clone()).collect();
    }
}

async fn obey(desk: &Desk, command: Command) -> bool {
    let site = &desk.site().await;
    let accepted = match command {
        Command::Submit(slug, text) => {
            return matches!(desk.submit(slug, &article_saying(slug, text)).await, Answer::Stored(_));
        }
        Command::Advance(to) => {
            advance(site, Scope { slugs: None, to }, &()).await.map(|done| assert!(done.troubles.is_empty()))
        }
        Command::Approve(slug) => review::approve(site, Seen::slug(slug), EDITOR).await.map(drop),
        Command::Reject(slug) => review::reject(site, Seen::slug(slug), EDITOR).await.map(drop),
        Command::Retry(slug) => review::retry(site, Seen::slug(slug), EDITOR).await.map(drop),
        Command::Retract(slug) => {
            async { review::retract(site, slug, EDITOR).await.and(deliver(site, &()).await.map(drop)) }.await
        }
        Command::Freeze(true) => review::freeze(site, EDITOR).await.map(drop),
        Command::Freeze(false) => review::thaw(site, EDITOR).await.map(drop),
        Command::NextWeek => {
            desk.days_pass(7);
            Ok(())
        }
    };
    accepted
        .inspect_err(|error| assert!(error.is::<copydesk::domain::stop::Stop>(), "{command:?} broke: {error:#}"))
        .is_ok()
}

async fn compare(needs_approval: bool, commands: &[Command]) {
    let desk = Desk::with(&format!(
        "quota.weekly_limit = {LIMIT}\napproval = {{ required = {needs_approval}, expire_days = 9999 }}"
    ))
    .await;
    desk.at("2026-01-07T12:00:00Z");
    let mut reference = Reference { needs_approval, ..Reference::default() };
    for &command in commands {
        assert_eq!(obey(&desk, command).await, reference.obey(command), "{command:?}");
        let listed =
            view::list(&desk.site().await, &[Draft, Verified, Ready, Published, Quarantined, Retracted], i64::MAX, 99)
                .await
                .unwrap();
        let real: Vec<_> = listed.iter().rev().map(|standing| (standing.slug.as_str(), standing.state)).collect();
        assert_eq!(
            real,
            Vec::from_iter(reference.revisions.iter().map(|revision| (revision.slug, revision.state))),
            "{command:?}"
        );

        let last_line = |bytes: Vec<u8>| String::from_utf8(bytes).unwrap().lines().last().unwrap().to_owned();
        let on_disk: BTreeMap<_, _> =
            desk.files("content").into_iter().map(|(name, bytes)| (name, last_line(bytes))).collect();
        let live = reference.revisions.iter().filter(|revision| revision.state == Published);
        assert_eq!(on_disk, live.map(|revision| (format!("{}.md", revision.slug), revision.text.to_owned())).collect());
    }
}

#[test]
fn the_real_machine_agrees_with_the_reference() {
    let slug = || prop::sample::select(&SLUGS[..]);
    let command = prop_oneof![
        8 => (slug(), prop::sample::select(&TEXTS[..])).prop_map(|(slug, text)| Command::Submit(slug, text)),
        6 => prop::sample::select(&[Verified, Ready, Published, Published, Published][..]).prop_map(Command::Advance),
        5 => slug().prop_map(Command::Approve),
        2 => slug().prop_map(Command::Reject),
        2 => slug().prop_map(Command::Retry),
        1 => slug().prop_map(Command::Retract),
        2 => prop::bool::weighted(0.3).prop_map(Command::Freeze),
        1 => Just(Command::NextWeek),
    ];
    let config = Config {
        cases: 12,
        rng_seed: RngSeed::Fixed(2027),
        failure_persistence: None,
        max_shrink_iters: 60,
        ..Config::default()
    };
    let runtime = tokio::runtime::Runtime::new().unwrap();
    let outcome = TestRunner::new(config).run(
        &(any::<bool>(), prop::collection::vec(command, 40..70)),
        |(needs_approval, commands)| {
            runtime.block_on(compare(needs_approval, &commands));
            Ok(())
        },
    );
    outcome.unwrap();
}
