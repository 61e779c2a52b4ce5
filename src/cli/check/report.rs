//! What `check` prints about each file, and about all of them.

use std::collections::BTreeMap;
use std::fmt;

use anstyle::Style;
use serde::Serialize;
use serde_json::{Value, json};

use crate::cli::diagnostics;
use crate::cli::output::{Exit, Format, GREEN, Output, RED, YELLOW};
use crate::domain::article::{Article, Invalid};
use crate::domain::check::report::inert;
use crate::domain::figure::Explanation;
use crate::domain::finding::{Check, Finding, Outcome, Verdict};

pub struct Judged<'a> {
    pub article: &'a Article,
    pub outcomes: Vec<Outcome>,
    /// The evidence report, if it was asked for.
    pub figures: Option<Vec<Explanation>>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
enum Answer {
    Pass,
    Hold,
    Fail,
    Invalid,
}

#[derive(Serialize)]
pub struct Report {
    path: String,
    verdict: Answer,
    findings: Vec<Value>,
    examined: Examined,
    #[serde(skip_serializing_if = "Option::is_none")]
    figures: Option<Vec<Explanation>>,
    /// The findings, drawn for the format that was asked for, while the article was still at hand.
    #[serde(skip)]
    drawn: Vec<String>,
}

/// How many things each check that ran looked at.
#[derive(Default, Serialize)]
struct Examined(BTreeMap<Check, usize>);

impl Report {
    pub fn judged(path: String, Judged { article, outcomes, figures }: Judged, format: Format) -> Self {
        let verdict = match Verdict::of(&outcomes) {
            Verdict::Pass => Answer::Pass,
            Verdict::Hold => Answer::Hold,
            Verdict::Fail => Answer::Fail,
        };
        let examined = Examined(outcomes.iter().map(|outcome| (outcome.check, outcome.examined)).collect());
        let findings: Vec<Finding> = outcomes.into_iter().flat_map(|outcome| outcome.findings).collect();
        let mut report = Self { path, verdict, findings: Vec::new(), examined, figures, drawn: Vec::new() };
        match format {
            _ if findings.is_empty() => {}
            Format::Json => report.findings = findings.iter().map(|finding| json!(finding)).collect(),
            Format::Text => report.drawn.push(diagnostics::render(&report.path, &article.text, &findings)),
            Format::Github => report.drawn.extend(findings.iter().map(|it| diagnostics::annotation(&report.path, it))),
        }
        let explained = report.figures.as_ref().filter(|figures| format == Format::Text && !figures.is_empty());
        report.drawn.extend(explained.map(|figures| diagnostics::explain(&article.text, figures)));
        report
    }

    pub fn invalid(path: String, invalid: &Invalid, format: Format) -> Self {
        let draw = if format == Format::Github { diagnostics::invalid_annotation } else { diagnostics::render_invalid };
        let finding = json!({
            "check": "file", "severity": "error", "code": "invalid", "text": "",
            "line": invalid.line, "message": invalid.message, "help": invalid.help,
        });
        let drawn = vec![draw(&path, invalid)];
        Self {
            path,
            verdict: Answer::Invalid,
            findings: vec![finding],
            examined: Examined::default(),
            figures: None,
            drawn,
        }
    }

    pub fn print(&self, out: Output) {
        if out.format == Format::Github {
            return self.drawn.iter().for_each(|annotation| out.say(annotation));
        }
        out.emit(self, || {
            let style = self.verdict.style();
            let line = format!("{style}{}{style:#} {}{}", self.verdict, inert(&self.path), self.examined);
            if self.drawn.is_empty() { line } else { format!("{line}\n\n{}\n", self.drawn.join("\n\n")) }
        });
    }
}

impl Answer {
    fn style(self) -> Style {
        match self {
            Self::Pass => GREEN,
            Self::Hold => YELLOW,
            Self::Fail | Self::Invalid => RED,
        }
    }
}

impl fmt::Display for Examined {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let counts: Vec<String> = self.0.iter().map(|(check, count)| format!("{check} {count}")).collect();
        if counts.is_empty() { Ok(()) } else { write!(f, " (examined: {})", counts.join(", ")) }
    }
}

#[derive(Default)]
pub struct Tally {
    answers: BTreeMap<Answer, usize>,
    examined: Examined,
}

impl Tally {
    pub fn add(&mut self, report: &Report) {
        *self.answers.entry(report.verdict).or_default() += 1;
        for (check, count) in &report.examined.0 {
            *self.examined.0.entry(*check).or_default() += count;
        }
    }

    pub fn exit(&self) -> Exit {
        match self.answers.keys().max() {
            None | Some(Answer::Pass) => Exit::Done,
            Some(Answer::Hold) => Exit::Unsure,
            Some(Answer::Fail | Answer::Invalid) => Exit::Refused,
        }
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let total: usize = self.answers.values().sum();
        let answers: Vec<String> = self.answers.iter().map(|(answer, count)| format!("{count} {answer}")).collect();
        write!(
            f,
            "{total} {}: {}{}",
            if total == 1 { "article" } else { "articles" },
            answers.join(", "),
            self.examined
        )
    }
}
