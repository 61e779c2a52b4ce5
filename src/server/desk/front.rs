//! The front page, and the list of articles.

use askama::Template;
use axum::extract::Query;
use axum::response::Response;
use serde::Deserialize;
use strum::IntoEnumIterator;

use super::chart::Chart;
use super::session::Session;
use super::shell::{Problem, Shell, page};
use crate::domain::drill::Showing;
use crate::domain::grant::Right;
use crate::domain::lifecycle::{Standing, State};
use crate::view;
use crate::view::overview::Overview;

const PER_PAGE: usize = 40;

#[derive(Template)]
#[template(path = "front.html")]
struct Front<'a> {
    shell: &'a Shell,
    overview: &'a Overview,
    chart: Chart,
    brakes_held: usize,
    may_freeze: bool,
}

pub async fn overview(session: Session) -> Result<Response, Problem> {
    let shell = &session.shell;
    let overview = &view::overview::overview(&session.site).await.map_err(|error| shell.problem(error))?;
    let chart = Chart::of(&overview.weeks, overview.status.quota.limit, shell.language);
    let brakes_held = overview.status.drill.iter().filter(|trial| trial.result == Showing::Ok).count();
    Ok(page(&Front { shell, overview, chart, brakes_held, may_freeze: session.may(Right::Freeze) }))
}

#[derive(Deserialize)]
pub struct Filter {
    state: Option<State>,
    before: Option<i64>,
}

#[derive(Template)]
#[template(path = "list.html")]
struct List<'a> {
    shell: &'a Shell,
    states: Vec<State>,
    chosen: Option<State>,
    standings: &'a [Standing],
    /// The query for the next page.
    older: Option<String>,
}

pub async fn list(Session { site, shell, .. }: Session, Query(filter): Query<Filter>) -> Result<Response, Problem> {
    let states: Vec<_> = State::iter().filter(|state| *state != State::Replaced).collect();
    let wanted = filter.state.map_or(states.clone(), |state| vec![state]);
    let listed = view::list(&site, &wanted, filter.before.unwrap_or(i64::MAX), PER_PAGE as i64 + 1).await;
    let mut standings = listed.map_err(|error| shell.problem(error))?;
    let state = filter.state.map(|state| format!("&state={state}")).unwrap_or_default();
    let older = (standings.len() > PER_PAGE).then(|| format!("before={}{state}", standings[PER_PAGE - 1].revision));
    standings.truncate(PER_PAGE);
    Ok(page(&List { shell: &shell, states, chosen: filter.state, standings: &standings, older }))
}
