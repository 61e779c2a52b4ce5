//! An article's page: what goes out and where, on what evidence, and what may be done with it.

use std::collections::BTreeMap;

use anyhow::Result;
use askama::Template;
use axum::extract::{Path, Query};
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use serde::Deserialize;
use similar::{ChangeTag, TextDiff};

use super::prose::{Mark, Marker, destination};
use super::session::Session;
use super::shell::{Problem, Shell, page};
use crate::domain::article::{Article, Field};
use crate::domain::authorship::Kind;
use crate::domain::check::secrets;
use crate::domain::figure::{Explanation, Status};
use crate::domain::finding::{Check, Finding, Severity};
use crate::domain::grant::Right;
use crate::domain::lifecycle::State;
use crate::view::article::{ArticleView, Presence, article};
use crate::view::evidence::evidence;
use crate::view::outgoing::{self, Outgoing};

/// A diff gets coarser rather than slower than this.
const DIFF_TIME: std::time::Duration = std::time::Duration::from_millis(300);

#[derive(Template)]
#[template(path = "article.html")]
struct Page<'a> {
    shell: &'a Shell,
    view: &'a ArticleView,
    outgoing: Outgoing,
    /// As an approval names it.
    destination: String,
    /// These four are HTML, made by [`Marker`].
    title: String,
    description: Option<String>,
    social: Option<String>,
    body: String,
    figures: Vec<Figure>,
    findings: Vec<&'a Finding>,
    diff: Vec<DiffLine>,
    can: Can,
}

struct Figure {
    text: String,
    class: &'static str,
    how: String,
    /// A source's sentence, and the HTML that links to it.
    quotes: Vec<(String, String)>,
    repair: Option<String>,
}

/// One line of a diff, in pieces that say whether they are the changed words. No pieces stand for lines left out.
struct DiffLine {
    class: &'static str,
    pieces: Vec<(bool, String)>,
}

#[derive(Default)]
struct Can {
    approve: bool,
    reject: bool,
    waive: bool,
    retry: bool,
    edit: bool,
    retract: bool,
    accept: bool,
}

#[derive(Deserialize)]
pub struct Which {
    revision: Option<i64>,
}

pub async fn show(session: Session, Path(slug): Path<String>, Query(which): Query<Which>) -> Result<Response, Problem> {
    let shell = &session.shell;
    let view = article(&session.site, &slug, which.revision).await.map_err(|error| shell.problem(error))?;
    Ok(page(&compose(&session, &view).await.map_err(|error| shell.problem(error))?))
}

async fn compose<'a>(session: &'a Session, view: &'a ArticleView) -> Result<Page<'a>> {
    let (site, standing) = (&session.site, &view.standing);
    let findings: Vec<_> = view.checks.iter().flat_map(|check| &check.outcome.findings).collect();
    let explained = evidence(site, standing).await?.map(|evidence| evidence.figures()).unwrap_or_default();
    let (marks, figures) = figures(explained, &findings);
    let outgoing = outgoing::outgoing(site, standing).await?;

    // The mask is as long as the secret, so every span holds.
    let text = secrets::blank(&view.text);
    let masked = Article::parse(&text, &standing.slug).unwrap_or_else(|_| outgoing.draft.article.clone());
    let marker = Marker { text: &text, marks: &marks };
    let field = |field: &Field| marker.mark(&secrets::blank(&field.value), field.span);
    Ok(Page {
        shell: &session.shell,
        view,
        destination: site.settings.where_articles_go(),
        title: field(&masked.title),
        description: masked.description.as_ref().map(field),
        social: masked.social.as_ref().map(field),
        body: marker.body(
            &masked,
            &outgoing.draft.images,
            &format!("/articles/{}/images/{}", standing.slug, standing.revision),
        ),
        figures,
        findings: findings.into_iter().filter(|finding| finding.check <= Check::Model).collect(),
        diff: outgoing
            .previous_text
            .as_ref()
            .map(|previous| diff(&secrets::blank(previous), &text))
            .unwrap_or_default(),
        can: can(session, view),
        outgoing,
    })
}

/// Each figure that was checked, in the order of the text. The recorded findings decide its colour, since they know of
/// waivers and of the headline.
fn figures(explained: Vec<Explanation>, findings: &[&Finding]) -> (Vec<Mark>, Vec<Figure>) {
    let mut figures = BTreeMap::new();
    for figure in explained.into_iter().filter(|figure| figure.status != Status::Skipped) {
        let class = if matches!(figure.status, Status::Supported | Status::Derived) { "good" } else { "note" };
        let quotes =
            figure.evidence.into_iter().chain(figure.candidate).map(|quote| (quote.sentence, destination(&quote.url)));
        figures.insert(
            figure.span,
            Figure { text: figure.text, class, how: figure.reason, quotes: quotes.collect(), repair: figure.repair },
        );
    }
    for finding in findings.iter().filter(|finding| matches!(finding.check, Check::Figures | Check::Headline)) {
        let Some(span) = finding.span else { continue };
        let (text, how) = (finding.text.clone(), finding.message.clone());
        let figure =
            figures.entry(span).or_insert(Figure { text, class: "note", how, quotes: Vec::new(), repair: None });
        figure.repair = finding.help.clone();
        figure.class = match finding.severity {
            Severity::Error => "bad",
            Severity::Hold => "hold",
            Severity::Note => "note",
        };
    }
    let mut free_from = 0;
    figures.retain(|span, _| {
        let is_apart = span.start >= free_from;
        free_from = free_from.max(span.end);
        is_apart
    });
    figures.into_iter().map(|(span, figure)| (Mark { span, class: figure.class }, figure)).unzip()
}

fn can(session: &Session, view: &ArticleView) -> Can {
    let standing = &view.standing;
    if !view.is_newest {
        return Can { retract: standing.state == State::Published && session.may(Right::Retract), ..Can::default() };
    }
    let reviews = session.may(Right::Review) && !view.is_closed && !standing.in_delivery;
    let is_moving = standing.state.is_pending() && standing.state != State::Quarantined;
    let mut findings = view.checks.iter().flat_map(|check| &check.outcome.findings);
    Can {
        approve: reviews
            && is_moving
            && !view.is_approved
            && session.site.settings.approval.needed_for(standing).is_some(),
        reject: reviews && is_moving,
        waive: reviews
            && standing.state.is_pending()
            && findings.any(|finding| finding.blocks() && finding.id.is_some()),
        retry: reviews && standing.state == State::Quarantined,
        edit: session.may(Right::Edit) && !view.is_closed && !standing.in_delivery,
        retract: session.may(Right::Retract) && (view.live_revision.is_some() || standing.in_delivery),
        accept: session.may(Right::Review) && view.destinations.iter().any(|at| at.state == Presence::Drifted),
    }
}

fn diff(old: &str, new: &str) -> Vec<DiffLine> {
    let diff = TextDiff::configure().timeout(DIFF_TIME).diff_lines(old, new);
    let mut lines = Vec::new();
    for group in diff.grouped_ops(0) {
        if !lines.is_empty() {
            lines.push(DiffLine { class: "gap", pieces: Vec::new() });
        }
        lines.extend(group.iter().flat_map(|op| diff.iter_inline_changes(op)).map(|change| {
            DiffLine {
                class: if change.tag() == ChangeTag::Delete { "removed" } else { "added" },
                pieces: change
                    .iter_strings_lossy()
                    .map(|(is_changed, text)| (is_changed, text.trim_end_matches('\n').to_owned()))
                    .collect(),
            }
        }));
    }
    lines
}

impl Page<'_> {
    /// Whether the reason for its state adds anything to the few words above it and the findings below.
    fn has_more_to_say(&self) -> bool {
        let standing = &self.view.standing;
        match &standing.hold {
            Some(hold) if hold.check == Check::Approval => standing.review_reason.is_some(),
            _ if self.findings.iter().any(|finding| finding.blocks()) => false,
            hold => hold.is_some() || standing.reason.is_some() || standing.in_delivery,
        }
    }

    fn support(&self, figure: &Figure) -> &'static str {
        match figure.class {
            "good" => self.shell.say("is supported", "está respaldado"),
            "bad" => self.shell.say("is not supported", "no está respaldado"),
            "hold" => self.shell.say("could not be checked", "no se pudo comprobar"),
            _ => self.shell.say("does not block", "no bloquea"),
        }
    }

    fn kind_of_author(&self, kind: &Kind) -> &'static str {
        match kind {
            Kind::Recorded | Kind::Routed => self.shell.say("on record", "consta en el registro"),
            Kind::Stated => self.shell.say("on the operator's word", "según quien administra"),
            Kind::Person => self.shell.say("a person", "una persona"),
            Kind::Imported => self.shell.say("imported", "importado"),
            Kind::Unknown => self.shell.say("unknown", "desconocido"),
        }
    }

    fn presence(&self, presence: &Presence) -> &'static str {
        match presence {
            Presence::Delivering => self.shell.say("on its way", "de camino"),
            Presence::Live => self.shell.say("live", "en línea"),
            Presence::Drifted => self.shell.say("differs", "difiere"),
            Presence::Declined => self.shell.say("declined", "no admitido"),
            Presence::Removing => self.shell.say("being removed", "retirándose"),
            Presence::Gone => self.shell.say("gone", "fuera de línea"),
        }
    }

    fn event(&self, what: &str) -> String {
        let act = match what {
            "approve" => self.shell.say("Approved", "Aprobado"),
            "waive" => self.shell.say("Waived", "Dispensado"),
            "accept" => self.shell.say("Difference accepted", "Diferencia aceptada"),
            other => other.parse().map_or(other, |state| self.shell.language.state(state)),
        };
        act.to_owned()
    }
}

pub async fn image(
    session: Session,
    Path((slug, revision, index)): Path<(String, i64, usize)>,
) -> Result<Response, Problem> {
    let image =
        outgoing::image(&session.site, &slug, revision, index).await.map_err(|error| session.shell.problem(error))?;
    // Only raster formats are ever stored, and a browser tells those apart by their bytes.
    Ok(image.map(|image| ([("content-type", "image/png")], image.bytes)).ok_or(StatusCode::NOT_FOUND).into_response())
}
