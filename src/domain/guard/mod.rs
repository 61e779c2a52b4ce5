//! Rules over a parsed shell command. Nothing here runs one.

mod call;
mod programs;
mod walk;

use serde::{Deserialize, Serialize};

/// Room for an article in a here-document.
pub const MAX_BYTES: usize = 256 << 10;

/// The `[guard]` settings.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct GuardRules {
    pub deny: Vec<OwnRule>,
    /// Files and folders that count as credentials besides the usual ones.
    pub credential_files: Vec<String>,
}

/// A `[[guard.deny]]` entry.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct OwnRule {
    command: CommandPattern,
    reason: String,
}

/// A program, and words that must all be among its arguments.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "String")]
struct CommandPattern {
    program: String,
    words: Vec<String>,
}

impl TryFrom<String> for CommandPattern {
    type Error = &'static str;

    fn try_from(written: String) -> Result<Self, Self::Error> {
        let mut words = shlex::split(&written).unwrap_or_default().into_iter();
        let program = words.next().ok_or("write a program and some of its arguments, such as \"git push\"")?;
        Ok(Self { program: programs::base_name(&program).to_owned(), words: words.collect() })
    }
}

impl CommandPattern {
    fn matches(&self, program: &str, arguments: &[&str]) -> bool {
        let is_given = |word: &String| match word.strip_prefix('-').filter(|letters| !letters.starts_with('-')) {
            Some(letters) if !letters.is_empty() => letters.chars().all(|letter| programs::has_flag(arguments, letter)),
            _ => arguments.iter().any(|argument| argument == word || argument.split('=').next() == Some(word)),
        };
        self.program == program && self.words.iter().all(is_given)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Rule {
    DownloadAndRun,
    Crontab,
    Credentials,
    Operator,
    /// What the command would do could not be told.
    Unreadable,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Denial {
    pub rule: Rule,
    /// Worded for the agent that must try something else.
    pub reason: String,
}

impl Denial {
    pub fn unreadable(why: impl std::fmt::Display) -> Self {
        let reason = format!("cannot tell what this command would do: {why}; write it out more plainly");
        Self { rule: Rule::Unreadable, reason }
    }
}

/// Whether an agent may run `command`, which is Bash.
pub fn judge(command: &str, rules: &GuardRules) -> Result<(), Denial> {
    if command.len() > MAX_BYTES {
        return Err(Denial::unreadable(format!("it is over the limit of {} KB", MAX_BYTES >> 10)));
    }
    walk::Shell::new(rules).script(command, &walk::Data::default()).map(drop)
}
