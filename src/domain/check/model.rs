//! `model`: the article was written by a model that its task accepts.

use crate::domain::article::Article;
use crate::domain::article::prose::BlockKind;
use crate::domain::authorship::attribution::{Attribution, Credit, tally};
use crate::domain::authorship::fingerprint::RUN;
use crate::domain::authorship::names::Models;
use crate::domain::authorship::wording::{Passage, Role, Wording};
use crate::domain::authorship::{Author, Kind};
use crate::domain::finding::{Check, Finding, Outcome};
use crate::domain::span::{Lines, Span};

/// An article by the wrong model would otherwise get one finding for each paragraph.
const PASSAGES_SHOWN: usize = 3;

pub struct Case<'a> {
    pub article: &'a Article,
    pub wording: &'a Wording,
    pub attribution: &'a Attribution,
    /// A person's own article has none.
    pub task: Option<&'a str>,
    /// What the settings say of the task, if they know it.
    pub models: Option<&'a Models>,
    /// Every call went through the gateway, so text with no record came from somewhere else.
    pub came_from_a_run: bool,
    /// Where the draft can be found, for the command that adds evidence.
    pub file: &'a str,
}

/// Examines the title and each block of the body.
pub fn check(case: &Case<'_>) -> Outcome {
    let credits: Vec<_> = case.attribution.words().collect();
    let findings = match (case.task, case.models) {
        (_, Some(Models::Any)) => Vec::new(),
        (Some(task), None) => vec![
            Finding::hold(Check::Model, "unknown-task", format!("the settings have no task `{task}`"))
                .help(format!("add [tasks.{task}] to copydesk.toml, with the `models` that may write for it")),
        ],
        _ => [wrong_models(case, &credits), gaps(case, &credits)].concat(),
    };
    let outcome = Outcome::new(Check::Model, case.wording.passages.len(), findings);
    if outcome.findings.is_empty() { outcome } else { outcome.numbered(&Lines::of(&case.article.text)) }
}

fn wrong_models(case: &Case<'_>, credits: &[&Credit]) -> Vec<Finding> {
    let mut wrong = tally(credits.iter().filter(|credit| !credit.published).map(|credit| &credit.author));
    wrong.retain(|(author, _)| author.is_model() && !case.models.is_some_and(|models| models.accepts(author)));
    let Some(&(chief, _)) = wrong.first() else { return Vec::new() };
    let is_wrong = |credit: &&&Credit| !credit.published && wrong.iter().any(|(author, _)| **author == credit.author);

    let mut findings = Vec::new();
    for passage in case.wording.passages.iter().filter(|passage| passage.words.len() >= fewest_words(passage.role)) {
        let authors = tally(credits[passage.words.clone()].iter().filter(is_wrong).map(|credit| &credit.author));
        if words_in(&authors) * 2 >= passage.words.len() && findings.len() < PASSAGES_SHOWN {
            let what = if passage.role == Role::Title { "the title" } else { "this passage" };
            findings.push(point_at(accuse(case, authors[0].0, what), passage, case.article));
        }
    }
    let share = format!("{} of the text", percent(words_in(&wrong), credits.len()));
    if is_over_a_tenth(words_in(&wrong), credits.len()) {
        findings.insert(0, accuse(case, chief, &share));
    } else if findings.is_empty() {
        findings.push(Finding::note(Check::Model, "stray", format!("{share} is from {chief}, but no whole passage")));
    }
    findings
}

/// Shorter passages recur by chance: a stock heading, a cell, the title of a cited page.
fn fewest_words(role: Role) -> usize {
    match role {
        Role::Title => 1,
        Role::Block(BlockKind::Paragraph | BlockKind::Heading) => RUN,
        Role::Block(_) => 3 * RUN,
        Role::Blurb => usize::MAX,
    }
}

fn accuse(case: &Case<'_>, author: &Author, what: &str) -> Finding {
    if author.name.is_empty() {
        return Finding::hold(Check::Model, "unnamed", format!("the response that holds {what} names no model")).help(
            "have it written again through a provider that names the model; LiteLLM must send x-litellm-model-name",
        );
    }
    let (Some(task), Some(models)) = (case.task, case.models) else {
        return Finding::hold(Check::Model, "no-task", format!("{author} wrote {what}, and the draft has no task"))
            .help(format!("submit it for the task that {author} writes for: {}", command(case, "--model NAME")));
    };
    let source = if author.kind == Kind::Stated { ", on the operator's word" } else { "" };
    Finding::error(Check::Model, "wrong-model", format!("{author} wrote {what}{source}; `{task}` accepts {models}"))
        .help(format!("have it written again by {models}; or add \"{author}\" to `models` under [tasks.{task}]"))
}

fn gaps(case: &Case<'_>, credits: &[&Credit]) -> Vec<Finding> {
    let unknown = |credits: &[&Credit]| {
        credits.iter().filter(|credit| credit.author.kind == Kind::Unknown && !credit.published).count()
    };
    let words = unknown(credits);
    if words == 0 {
        return Vec::new();
    }
    let message = format!("no record shows who wrote {} of the text", percent(words, credits.len()));
    if !is_over_a_tenth(words, credits.len()) {
        return vec![Finding::note(Check::Model, "unrecorded", message)];
    }
    let finding = if case.came_from_a_run {
        Finding::error(Check::Model, "unrecorded", format!("{message}, though the run's calls were recorded")).help(
            "make every model call through the base URL that `copydesk run` sets, and turn the agent's fallbacks off",
        )
    } else {
        Finding::hold(Check::Model, "unrecorded", message).help(format!(
            "give the provider's raw responses with `{}`, or your own word with `{}`",
            command(case, "--response RESPONSE.json"),
            command(case, &format!("--model {}", quoted(likely_model(case.models)))),
        ))
    };
    let largest = case.wording.passages.iter().max_by_key(|passage| unknown(&credits[passage.words.clone()]));
    vec![match largest {
        Some(passage) if words < credits.len() => point_at(finding, passage, case.article),
        _ => finding,
    }]
}

fn likely_model(models: Option<&Models>) -> &str {
    match models {
        Some(Models::Only(names)) if names.len() == 1 => &names[0],
        _ => "NAME",
    }
}

fn command(case: &Case<'_>, evidence: &str) -> String {
    format!("copydesk submit {} --task {} {evidence}", quoted(case.file), quoted(case.task.unwrap_or("TASK")))
}

fn quoted(word: &str) -> String {
    shlex::try_quote(word).map_or_else(|_| "FILE".to_owned(), Into::into)
}

/// Underlines the passage's first line. Its text is left out, as a finding must never repeat a secret.
fn point_at(finding: Finding, passage: &Passage, article: &Article) -> Finding {
    let first_line = passage.span.of(&article.text).lines().next().unwrap_or_default();
    finding.at(Span::new(passage.span.start, passage.span.start + first_line.len()), "")
}

fn words_in(authors: &[(&Author, usize)]) -> usize {
    authors.iter().map(|(_, words)| words).sum()
}

fn is_over_a_tenth(part: usize, whole: usize) -> bool {
    part * 10 > whole
}

fn percent(part: usize, whole: usize) -> String {
    format!("{}%", (part * 100).div_ceil(whole))
}
