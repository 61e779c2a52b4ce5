//! What checks say, as data that every interface renders.

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use strum::{Display, EnumString, IntoStaticStr};

use super::span::Span;

/// Every check, in the order in which a revision meets them.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, Display, EnumString, IntoStaticStr,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Check {
    Secrets,
    Markup,
    Links,
    Figures,
    Headline,
    Model,
    Approval,
    Schedule,
    Quota,
    Live,
}

impl Check {
    /// The checks that need only the article, its sources and the settings.
    pub const TEXT: [Check; 5] = [Self::Secrets, Self::Markup, Self::Links, Self::Figures, Self::Headline];
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Severity {
    Note,
    Hold,
    Error,
}

/// Ordered from best to worst, so the verdict of several is their maximum.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, Display, EnumString, IntoStaticStr,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Verdict {
    Pass,
    /// Could not tell. It never passes, and it accuses nobody.
    Hold,
    Fail,
}

impl Verdict {
    pub fn of<'a>(outcomes: impl IntoIterator<Item = &'a Outcome>) -> Self {
        outcomes.into_iter().map(Outcome::verdict).max().unwrap_or(Self::Pass)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Finding {
    pub check: Check,
    pub severity: Severity,
    /// The kind of fault, in a word that scripts can match: `absent`, `misplaced`, `script`.
    pub code: String,
    /// What the finding is about, as written. Never a secret.
    pub text: String,
    /// Where it stands in the article's file.
    pub span: Option<Span>,
    pub line: Option<usize>,
    pub message: String,
    /// The repair, worded so that an agent can act on it.
    pub help: Option<String>,
    /// The name by which a person waives it. A finding without one cannot be waived.
    pub id: Option<String>,
}

impl Finding {
    pub fn error(check: Check, code: &str, message: impl Into<String>) -> Self {
        Self::new(check, Severity::Error, code, message.into())
    }

    pub fn hold(check: Check, code: &str, message: impl Into<String>) -> Self {
        Self::new(check, Severity::Hold, code, message.into())
    }

    pub fn note(check: Check, code: &str, message: impl Into<String>) -> Self {
        Self::new(check, Severity::Note, code, message.into())
    }

    fn new(check: Check, severity: Severity, code: &str, message: String) -> Self {
        let code = code.to_owned();
        Self { check, severity, code, text: String::new(), span: None, line: None, message, help: None, id: None }
    }

    /// Points at `text`, which stands at `span`. [`Outcome::numbered`] fills in the line.
    pub fn at(self, span: Span, text: impl Into<String>) -> Self {
        Self { span: Some(span), text: text.into(), ..self }
    }

    pub fn help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }

    /// Lets a person waive this finding for as long as `sentence` is unchanged. Call it after [`Finding::at`].
    pub fn waivable_in(self, sentence: &str) -> Self {
        let mut hash = Sha256::new();
        for part in [self.check.into(), self.text.as_str()].into_iter().chain(sentence.split_whitespace()) {
            hash.update(part);
            hash.update([0]);
        }
        Self { id: Some(hex::encode(&hash.finalize()[..6])), ..self }
    }

    pub fn blocks(&self) -> bool {
        self.severity != Severity::Note
    }
}

/// One check's answer about one revision.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Outcome {
    pub check: Check,
    /// How many things it looked at, so that a pass over nothing shows as such.
    pub examined: usize,
    pub findings: Vec<Finding>,
}

impl Outcome {
    pub fn new(check: Check, examined: usize, findings: impl IntoIterator<Item = Finding>) -> Self {
        Self { check, examined, findings: findings.into_iter().collect() }
    }

    pub fn verdict(&self) -> Verdict {
        match self.findings.iter().map(|finding| finding.severity).max() {
            Some(Severity::Error) => Verdict::Fail,
            Some(Severity::Hold) => Verdict::Hold,
            Some(Severity::Note) | None => Verdict::Pass,
        }
    }

    /// Gives each finding that has a span its line.
    pub fn numbered(mut self, lines: &super::span::Lines) -> Self {
        for finding in &mut self.findings {
            finding.line = finding.span.map(|span| lines.number(span.start));
        }
        self
    }

    /// Turns each finding that a person accepted into a note. `reason_for` answers by finding id.
    pub fn waive<'a>(&mut self, reason_for: impl Fn(&str) -> Option<&'a str>) {
        for finding in self.findings.iter_mut().filter(|finding| finding.blocks()) {
            if let Some(reason) = finding.id.as_deref().and_then(&reason_for) {
                finding.severity = Severity::Note;
                finding.help = Some(format!("waived: {reason}"));
            }
        }
    }
}
