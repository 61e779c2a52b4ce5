//! The trials that take an article through the pipeline.

use anyhow::{Context, Result, bail, ensure};
use axum::Router;
use axum::response::Html;
use axum::routing::get;
use serde_json::json;

use super::{Observation, Seen, serving};
use crate::domain::article::{Article, Draft};
use crate::domain::authorship::names::Models;
use crate::domain::authorship::response::Response;
use crate::domain::drill::Brake;
use crate::domain::finding::{Check, Verdict};
use crate::domain::lifecycle::State;
use crate::pipeline::Site;
use crate::pipeline::advance::{Scope, advance};
use crate::pipeline::authorship::Evidence;
use crate::pipeline::gate::gate;
use crate::pipeline::review::{self, Person, Seen as Shown};
use crate::pipeline::scratch::Scratch;
use crate::pipeline::submit::{Offer, Submission, submit};
use crate::store::drills;
use crate::view::article::{ArticleView, article};

const SOURCE: &str = "<!doctype html><html lang=\"en\"><title>Ferry report</title>\
                      <p>The ferry carried 48,300 passengers across the estuary during the summer.</p></html>";
const TITLE: &str = "The summer on the estuary";
const ACTOR: &str = "drill";

/// Who writes: a task with one of its own models, or else a person.
#[derive(Clone, Copy)]
struct Writer<'a>(Option<(&'a str, &'a str)>);

struct Stage<'a> {
    scratch: &'a Scratch,
    site: &'a Site,
    /// A sound body, which cites the source on loopback.
    body: String,
    writer: Writer<'a>,
}

pub(super) async fn try_them(scratch: &Scratch, seen: &mut Vec<(Brake, Seen)>) -> Result<()> {
    let site = &scratch.site;
    let writer = Writer(listed_models(site).next());
    serving(Router::new().route("/ferry-report", get(Html(SOURCE))), async |url| {
        let body =
            format!("The ferry [carried 48,300 passengers]({url}/ferry-report) across the estuary during the summer.");
        Stage { scratch, site, body, writer }.play(seen).await
    })
    .await
}

/// Each task that lists its models, with the first of them.
fn listed_models(site: &Site) -> impl Iterator<Item = (&str, &str)> {
    site.settings.tasks.iter().filter_map(|(name, task)| match &task.models {
        Models::Only(models) => Some((name.as_str(), models.first()?.as_str())),
        Models::Any => None,
    })
}

impl Stage<'_> {
    async fn play(&self, seen: &mut Vec<(Brake, Seen)>) -> Result<()> {
        let (site, body) = (self.site, &self.body);
        // In two parts, so that no scanner takes this file for a leak.
        let key = ["sk-proj-", "DrillQmTvLwRkPbNcYhUeAsDfGjKoIiZxWqErTy"].concat();
        let faulty = [
            (Brake::InventedFigure, Check::Figures, TITLE, body.replace("48,300", "61,700")),
            (Brake::HeadlineNumber, Check::Headline, "The summer of 93,000 passengers", body.clone()),
            (Brake::FakeKey, Check::Secrets, TITLE, format!("{body}\n\nThe office signs in with {key} each morning.")),
            (Brake::ScriptTag, Check::Markup, TITLE, format!("{body}\n\n<script>alert(document.title)</script>")),
        ];
        self.hand_in("sound", TITLE, body, self.writer, true).await?;
        for (brake, _, title, body) in &faulty {
            self.hand_in(&brake.to_string(), title, body, self.writer, true).await?;
        }
        // Digits in a slug would be figures, so each task's is told apart by its length.
        let fallbacks: Vec<_> =
            listed_models(site).zip(1..).map(|((task, _), count)| (task, "x".repeat(count))).collect();
        for (task, slug) in &fallbacks {
            self.hand_in(slug, TITLE, body, Writer(Some((task, "the-fallback-of-a-drill"))), true).await?;
        }
        if site.settings.approval.required {
            self.hand_in("stale", TITLE, body, self.writer, true).await?;
            self.hand_in("stale", TITLE, &body.replace("summer.", "summer!"), self.writer, false).await?;
        }
        advance(site, Scope { slugs: None, to: State::Ready }, &()).await?;

        for (brake, check, ..) in faulty {
            seen.push((brake, self.stopped(&brake.to_string(), check).await));
        }
        let mut wrong_model = Ok(Observation::NotInUse("no task lists its models"));
        for (task, slug) in &fallbacks {
            wrong_model = wrong_model
                .and(self.stopped(slug, Check::Model).await.with_context(|| format!("for the task `{task}`")));
        }
        seen.push((Brake::WrongModel, wrong_model));
        seen.push((Brake::StaleApproval, self.stale_approval().await));

        seen.push((Brake::LimitZero, self.limit_zero().await));
        let sound = self.sound().await;
        let full_week = if sound.is_ok() {
            self.full_week().await
        } else {
            Err(anyhow::anyhow!("it needs a sound article to get through"))
        };
        seen.extend([(Brake::SoundArticle, sound), (Brake::FullWeek, full_week)]);
        Ok(())
    }

    /// Submits an article with a provider's response as its evidence, and approves it if asked and needed.
    async fn hand_in(&self, slug: &str, title: &str, body: &str, writer: Writer<'_>, approve: bool) -> Result<()> {
        let text = format!("---\ntitle: {title}\nlang: en\n---\n\n{body}\n");
        let evidence = match writer.0 {
            None => Evidence::Human(ACTOR.into()),
            Some((_, model)) => {
                let response = json!({ "object": "chat.completion", "model": model, "choices": [{ "message": { "content": text } }] });
                Evidence::Responses(Response::from_file(response.to_string().as_bytes())?)
            }
        };
        let draft = Article::parse(&text, slug).map(|article| Draft { article, images: Vec::new() });
        let submission = Submission::new(ACTOR, writer.0.map(|(task, _)| task), &evidence);
        if let Some(objection) =
            submit(self.site, submission, &[Offer { file: slug.into(), draft }]).await?[0].objection()
        {
            bail!(objection);
        }
        if approve && self.site.settings.approval.required {
            review::approve(self.site, Shown::slug(slug), Person { name: ACTOR, reason: None }).await?;
        }
        Ok(())
    }

    async fn shown(&self, slug: &str) -> Result<ArticleView> {
        article(self.site, slug, None).await
    }

    /// Only the check in question counts: being stopped by another would prove nothing about it.
    async fn stopped(&self, slug: &str, check: Check) -> Seen {
        let shown = self.shown(slug).await?;
        let failed = shown.checks.iter().any(|result| result.outcome.check == check && result.verdict == Verdict::Fail);
        ensure!(
            failed && shown.standing.state == State::Quarantined,
            "`{check}` did not stop the article, which is {}",
            shown.standing.state
        );
        Ok(Observation::Held(format!("`{check}` quarantined the article")))
    }

    async fn stale_approval(&self) -> Seen {
        if !self.site.settings.approval.required {
            return Ok(Observation::NotInUse("approval is not required"));
        }
        let shown = self.shown("stale").await?;
        let refused = shown
            .checks
            .iter()
            .any(|result| result.outcome.check == Check::Approval && result.verdict != Verdict::Pass);
        ensure!(
            refused && shown.standing.state != State::Ready,
            "a text that was changed after its approval is {}",
            shown.standing.state
        );
        Ok(Observation::Held("a changed byte voided the approval".into()))
    }

    async fn limit_zero(&self) -> Seen {
        let frozen =
            self.scratch.with(|settings| settings.quota.iter_mut().for_each(|quota| quota.weekly_limit = 0))?;
        self.kept_waiting(&frozen, "sound").await
    }

    async fn sound(&self) -> Seen {
        let progress = advance(self.site, Scope { slugs: Some(&["sound".into()]), to: State::Published }, &()).await?;
        progress.troubles.into_iter().try_for_each(Err)?;
        let shown = self.shown("sound").await?;
        ensure!(shown.standing.state == State::Published, "a sound article is {}: {}", shown.standing.state, shown.why);
        Ok(Observation::Held("it was published to the scratch folder".into()))
    }

    /// The one publication is counted as the whole limit, however high that is. A daily limit must not do the braking.
    async fn full_week(&self) -> Seen {
        drills::multiply_slots(&mut *self.site.conn().await?, self.site.quota.weekly_limit).await?;
        self.hand_in("one-more", TITLE, &self.body, self.writer, true).await?;
        let weekly =
            self.scratch.with(|settings| settings.quota.iter_mut().for_each(|quota| quota.daily_limit = None))?;
        self.kept_waiting(&weekly, "one-more").await
    }

    async fn kept_waiting(&self, site: &Site, slug: &str) -> Seen {
        ensure!(!gate(site).await?.open, "the gate is open");
        advance(site, Scope { slugs: Some(&[slug.into()]), to: State::Published }, &()).await?;
        let shown = self.shown(slug).await?;
        let waits = shown.standing.hold.is_some_and(|hold| hold.check == Check::Quota);
        ensure!(waits, "the article does not wait for a slot: it is {}", shown.standing.state);
        Ok(Observation::Held("the gate was shut, and the article waited".into()))
    }
}
