//! Standard output, standard error and the exit code.

use std::fmt::Display;
use std::io::Write;
use std::process::ExitCode;

use anstyle::{AnsiColor, Style};
use indicatif::{ProgressBar, ProgressStyle};
use serde::Serialize;

use crate::domain::finding::Verdict;
use crate::domain::stop::Stop;

pub const RED: Style = AnsiColor::Red.on_default().bold();

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    #[default]
    Text,
    Json,
    /// GitHub Actions annotations, for `check`; other commands print text
    Github,
}

/// Ordered so that the exit of a batch is the maximum over its items.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Exit {
    Done,
    Unsure,
    Refused,
    Usage,
    Broken,
    /// The code of a child, or one that a caller's protocol asks for.
    Code(u8),
}

impl From<Exit> for ExitCode {
    fn from(exit: Exit) -> Self {
        Self::from(match exit {
            Exit::Done => 0,
            Exit::Refused => 1,
            Exit::Usage => 2,
            Exit::Unsure => 3,
            Exit::Broken => 4,
            Exit::Code(code) => code,
        })
    }
}

impl From<Verdict> for Exit {
    fn from(verdict: Verdict) -> Self {
        match verdict {
            Verdict::Pass => Self::Done,
            Verdict::Hold => Self::Unsure,
            Verdict::Fail => Self::Refused,
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Output {
    pub format: Format,
}

impl Output {
    pub fn new(format: Format) -> Self {
        Self { format }
    }

    /// Prints one result: `value` as a line of JSON, or `text` for a person.
    pub fn emit<T: Display>(self, value: &impl Serialize, text: impl FnOnce() -> T) {
        match self.format {
            Format::Json => {
                let line = serde_json::to_string(value).expect("views have string keys");
                // A reader that closed the pipe has seen all it wants; the work goes on.
                let _ = writeln!(std::io::stdout(), "{line}");
            }
            Format::Text | Format::Github => self.say(text()),
        }
    }

    /// Prints a line that only a person needs.
    pub fn say(self, text: impl Display) {
        if self.format != Format::Json {
            let _ = writeln!(anstream::stdout(), "{text}");
        }
    }

    /// A bar on standard error, drawn only on a terminal.
    pub fn progress(self, doing: &'static str, total: usize) -> ProgressBar {
        let style = ProgressStyle::with_template("{msg:>12.bold} {bar:32} {pos}/{len}").expect("a valid template");
        ProgressBar::new(total as u64).with_style(style).with_message(doing)
    }

    /// Reports an error that ends the command.
    pub fn fail(self, error: &anyhow::Error) -> Exit {
        let exit = match error.downcast_ref() {
            Some(Stop::Refused(_)) => Exit::Refused,
            Some(Stop::Usage(_)) => Exit::Usage,
            Some(Stop::Unsure(_)) => Exit::Unsure,
            None => Exit::Broken,
        };
        let message = format!("{error:#}");
        let _ = writeln!(anstream::stderr(), "{RED}error{RED:#}: {}", printable(&message));
        if self.format == Format::Json {
            self.emit(&serde_json::json!({ "error": exit, "message": message }), String::new);
        }
        exit
    }
}

/// Text from an article or a source, made unable to steer the terminal.
pub fn printable(text: &str) -> String {
    text.replace(|c: char| c.is_control() && !matches!(c, '\n' | '\t'), "\u{fffd}")
}
