//! Standard output, standard error and the exit code.

use std::fmt::Display;
use std::io::Write;
use std::process::ExitCode;

use anstyle::{AnsiColor, Style};
use indicatif::{ProgressBar, ProgressStyle};
use serde::Serialize;

pub use crate::domain::check::report::printable;
use crate::domain::stop::Stop;

pub const RED: Style = AnsiColor::Red.on_default().bold();
pub const GREEN: Style = AnsiColor::Green.on_default().bold();
pub const YELLOW: Style = AnsiColor::Yellow.on_default().bold();
pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    #[default]
    Text,
    Json,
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

impl From<&Stop> for Exit {
    fn from(stop: &Stop) -> Self {
        match stop {
            Stop::Refused(_) => Self::Refused,
            Stop::Usage(_) => Self::Usage,
            Stop::Unsure(_) => Self::Unsure,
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
                let line = json_line(value);
                // A reader that closed the pipe has seen all it wants; the work goes on.
                let _ = writeln!(std::io::stdout(), "{line}");
            }
            Format::Text | Format::Github => self.say(text()),
        }
    }

    /// Like [`Output::emit`] for each value, in one write.
    pub fn emit_all<T: Serialize>(self, values: &[T], text: impl Fn(&T) -> String) {
        let line = |value| (if self.format == Format::Json { json_line(value) } else { text(value) }) + "\n";
        let lines: String = values.iter().map(line).collect();
        let _ = match self.format {
            Format::Json => std::io::stdout().write_all(lines.as_bytes()),
            Format::Text | Format::Github => anstream::stdout().write_all(lines.as_bytes()),
        };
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
        let exit = error.downcast_ref::<Stop>().map_or(Exit::Broken, Exit::from);
        // Some libraries put an error's cause in its own message too.
        let add = |all: String, cause: String| if all.ends_with(&cause) { all } else { format!("{all}: {cause}") };
        let message = error.chain().map(ToString::to_string).reduce(add).unwrap_or_default();
        let _ = writeln!(anstream::stderr(), "{RED}error{RED:#}: {}", printable(&message));
        if self.format == Format::Json {
            self.emit(&serde_json::json!({ "error": exit, "message": message }), String::new);
        }
        exit
    }
}

fn json_line(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("views have string keys")
}

/// `1 page`, `2 pages`.
pub fn plural(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
