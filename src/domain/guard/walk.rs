//! Follows data through a script's pipes, substitutions, variables and files.

use std::collections::HashMap;

use brush_parser::ast::{self, CommandPrefixOrSuffixItem as Item, CompoundCommand as Compound};
use brush_parser::word::{self, WordPiece, WordPieceWithSource};
use brush_parser::{Parser, ParserOptions};

use super::{Denial, GuardRules, programs};

const MAX_DEPTH: usize = 32;

/// Stands in a text for a part whose value is not known. It is still a word to the parser.
pub const UNKNOWN: &str = "\u{fffc}";

/// What is known of a word, a stream or a file.
#[derive(Clone, Debug, Default)]
pub struct Data {
    pub text: String,
    pub is_downloaded: bool,
    /// The credential that it may hold.
    pub credential: Option<String>,
    /// Whether it holds the present crontab.
    pub has_crontab: bool,
}

impl Data {
    pub fn literal(text: &str) -> Self {
        Self { text: text.to_owned(), ..Self::default() }
    }

    /// Takes on where `other` came from, but not its text.
    pub fn mix(&mut self, other: &Self) {
        self.is_downloaded |= other.is_downloaded;
        self.has_crontab |= other.has_crontab;
        self.credential = self.credential.take().or_else(|| other.credential.clone());
    }

    pub fn append(&mut self, other: &Self) {
        self.mix(other);
        // A variable that is doubled over and over would otherwise fill the memory.
        let fits = self.text.len() + other.text.len() <= super::MAX_BYTES;
        self.text += if fits { &other.text } else { UNKNOWN };
    }

    pub fn with_text(&self, text: &str) -> Self {
        Self { text: text.to_owned(), credential: self.credential.clone(), ..*self }
    }
}

pub type Judged<T = Data> = Result<T, Denial>;

pub struct Shell<'r> {
    pub rules: &'r GuardRules,
    pub variables: HashMap<String, Data>,
    /// By base name, since `cd` is not followed.
    pub files: HashMap<String, Data>,
    pub functions: HashMap<String, ast::FunctionBody>,
    depth: usize,
}

/// A command's words and streams, gathered before it runs.
#[derive(Default)]
struct Wiring<'a> {
    words: Vec<Data>,
    input: Data,
    written: Vec<Data>,
    readers: Vec<&'a ast::CompoundList>,
}

impl<'r> Shell<'r> {
    pub fn new(rules: &'r GuardRules) -> Self {
        Self { rules, variables: HashMap::new(), files: HashMap::new(), functions: HashMap::new(), depth: 0 }
    }

    /// Judges a script that reads `input`, and returns what it prints.
    pub fn script(&mut self, text: &str, input: &Data) -> Judged {
        let program = Parser::new(text.as_bytes(), &ParserOptions::default()).parse_program();
        self.lists(&program.map_err(Denial::unreadable)?.complete_commands, input)
    }

    pub fn deeper<T>(&mut self, step: impl FnOnce(&mut Self) -> Judged<T>) -> Judged<T> {
        if self.depth == MAX_DEPTH {
            return Err(Denial::unreadable("it is nested too deeply"));
        }
        self.depth += 1;
        let judged = step(self);
        self.depth -= 1;
        judged
    }

    fn lists<'a>(&mut self, lists: impl IntoIterator<Item = &'a ast::CompoundList>, input: &Data) -> Judged {
        let mut output = Data::default();
        for ast::CompoundListItem(chain, _) in lists.into_iter().flat_map(|list| &list.0) {
            let others = chain.additional.iter().map(|(ast::AndOr::And(next) | ast::AndOr::Or(next))| next);
            for pipeline in [&chain.first].into_iter().chain(others) {
                let step = |piped: Data, command| self.deeper(|shell| shell.command(command, piped));
                output.append(&pipeline.seq.iter().try_fold(input.clone(), step)?);
            }
        }
        Ok(output)
    }

    fn command(&mut self, command: &ast::Command, input: Data) -> Judged {
        let mut wiring = Wiring { input, ..Wiring::default() };
        let output = match command {
            ast::Command::Simple(simple) => {
                for item in simple.prefix.iter().flat_map(|prefix| &prefix.0) {
                    self.item(item, &mut wiring)?;
                }
                // Assignments before the name are no arguments.
                wiring.words.clear();
                if let Some(name) = &simple.word_or_name {
                    wiring.words = self.fields(&name.value, &wiring.input)?;
                }
                for item in simple.suffix.iter().flat_map(|suffix| &suffix.0) {
                    self.item(item, &mut wiring)?;
                }
                self.call(&wiring.words, &wiring.input)?
            }
            ast::Command::Compound(compound, redirects) => {
                redirects.iter().flat_map(|list| &list.0).try_for_each(|it| self.redirect(it, &mut wiring))?;
                self.compound(compound, &wiring.input)?
            }
            ast::Command::Function(function) => {
                self.compound(&function.body.0, &Data::default())?;
                self.functions.insert(function.fname.value.clone(), function.body.clone());
                Data::default()
            }
            ast::Command::ExtendedTest(test, redirects) => {
                redirects.iter().flat_map(|list| &list.0).try_for_each(|it| self.redirect(it, &mut wiring))?;
                self.expanded(&test.expr.to_string(), &wiring.input)?.with_text("")
            }
        };
        for file in &wiring.written {
            self.write(&file.text, &output)?;
        }
        self.lists(wiring.readers, &output)?;
        Ok(output)
    }

    pub fn compound(&mut self, compound: &Compound, input: &Data) -> Judged {
        match compound {
            Compound::BraceGroup(group) => self.lists([&group.list], input),
            Compound::Subshell(group) => self.lists([&group.list], input),
            Compound::Coprocess(coprocess) => self.deeper(|shell| shell.command(&coprocess.body, input.clone())),
            Compound::WhileClause(clause) | Compound::UntilClause(clause) => {
                self.lists([&clause.0, &clause.1.list], input)
            }
            Compound::IfClause(clause) => {
                let elses = clause.elses.iter().flatten().flat_map(|it| it.condition.iter().chain([&it.body]));
                self.lists([&clause.condition, &clause.then].into_iter().chain(elses), input)
            }
            Compound::CaseClause(clause) => {
                for word in clause.cases.iter().flat_map(|case| &case.patterns).chain([&clause.value]) {
                    self.word(&word.value, input)?;
                }
                self.lists(clause.cases.iter().flat_map(|case| &case.cmd), input)
            }
            Compound::ForClause(clause) => {
                let mut each = Data::literal(UNKNOWN);
                for value in clause.values.iter().flatten() {
                    let value = self.word(&value.value, input)?;
                    each.mix(&self.contents(&value));
                }
                self.variables.insert(clause.variable_name.clone(), each);
                self.lists([&clause.body.list], input)
            }
            Compound::Arithmetic(sum) => self.expanded(&sum.expr.value, input),
            Compound::ArithmeticForClause(clause) => {
                for sum in [&clause.initializer, &clause.condition, &clause.updater].into_iter().flatten() {
                    self.expanded(&sum.value, input)?;
                }
                self.lists([&clause.body.list], input)
            }
        }
    }

    fn item<'a>(&mut self, item: &'a Item, wiring: &mut Wiring<'a>) -> Judged<()> {
        match item {
            Item::IoRedirect(redirect) => self.redirect(redirect, wiring)?,
            Item::Word(word) => wiring.words.extend(self.fields(&word.value, &wiring.input)?),
            Item::AssignmentWord(_, word) => {
                let assignment = self.word(&word.value, &wiring.input)?;
                if let Some((name, value)) = assignment.text.split_once('=') {
                    let value = if name.ends_with('+') { UNKNOWN } else { value };
                    self.variables.insert(name.trim_end_matches('+').to_owned(), assignment.with_text(value));
                }
                wiring.words.push(assignment);
            }
            Item::ProcessSubstitution(ast::ProcessSubstitutionKind::Read, inner) => {
                wiring.words.push(self.lists([&inner.list], &wiring.input)?.with_text(UNKNOWN));
            }
            Item::ProcessSubstitution(ast::ProcessSubstitutionKind::Write, inner) => wiring.readers.push(&inner.list),
        }
        Ok(())
    }

    fn redirect<'a>(&mut self, redirect: &'a ast::IoRedirect, wiring: &mut Wiring<'a>) -> Judged<()> {
        use ast::{IoFileRedirectKind as Kind, IoFileRedirectTarget as Target, IoRedirect as Redirect};
        match redirect {
            Redirect::File(_, Kind::Read, Target::Filename(file)) => {
                let file = self.word(&file.value, &wiring.input)?;
                wiring.input = self.contents(&file);
            }
            Redirect::File(_, Kind::Read, Target::ProcessSubstitution(_, inner)) => {
                wiring.input = self.lists([&inner.list], &wiring.input)?;
            }
            Redirect::File(_, _, Target::ProcessSubstitution(_, inner)) => wiring.readers.push(&inner.list),
            Redirect::File(_, kind, Target::Filename(file) | Target::Duplicate(file)) => {
                self.write_to(file, matches!(kind, Kind::Append), wiring)?;
            }
            Redirect::OutputAndError(file, appends) => self.write_to(file, *appends, wiring)?,
            Redirect::File(_, _, Target::Fd(_)) => {}
            Redirect::HereString(_, word) => wiring.input = self.word(&word.value, &wiring.input)?,
            Redirect::HereDocument(_, here) if here.requires_expansion => {
                wiring.input = self.expanded(&here.doc.value, &wiring.input)?;
            }
            Redirect::HereDocument(_, here) => wiring.input = Data::literal(&here.doc.value),
        }
        Ok(())
    }

    fn write_to(&mut self, file: &ast::Word, appends: bool, wiring: &mut Wiring<'_>) -> Judged<()> {
        let file = self.word(&file.value, &wiring.input)?;
        if !appends {
            programs::spare_cron_files([file.text.as_str()])?;
        }
        wiring.written.push(file);
        Ok(())
    }

    /// A word as arguments: the value of an unquoted variable is split.
    fn fields(&mut self, written: &str, input: &Data) -> Judged<Vec<Data>> {
        let word = self.word(written, input)?;
        if written.contains(['$', '`']) && !written.contains(['"', '\'', '\\']) {
            return Ok(word.text.split_whitespace().map(|field| word.with_text(field)).collect());
        }
        Ok(vec![word])
    }

    fn word(&mut self, written: &str, input: &Data) -> Judged {
        self.pieces(written, &word::parse(written, &ParserOptions::default()).map_err(Denial::unreadable)?, input)
    }

    /// Text in which substitutions run but quotes mean nothing.
    fn expanded(&mut self, written: &str, input: &Data) -> Judged {
        let pieces = word::parse_heredoc(written, &ParserOptions::default()).map_err(Denial::unreadable)?;
        self.deeper(|shell| shell.pieces(written, &pieces, input))
    }

    fn pieces(&mut self, written: &str, pieces: &[WordPieceWithSource], input: &Data) -> Judged {
        let mut word = Data::default();
        for piece in pieces {
            word.append(&match &piece.piece {
                WordPiece::Text(text) | WordPiece::SingleQuotedText(text) => Data::literal(text),
                WordPiece::AnsiCQuotedText(text) => Data::literal(&programs::unescaped(text)),
                WordPiece::EscapeSequence(text) => Data::literal(text.strip_prefix('\\').unwrap_or(text)),
                WordPiece::TildeExpansion(_) => Data::literal("~"),
                WordPiece::DoubleQuotedSequence(inner) | WordPiece::GettextDoubleQuotedSequence(inner) => {
                    self.pieces(written, inner, input)?
                }
                WordPiece::CommandSubstitution(script) | WordPiece::BackquotedCommandSubstitution(script) => {
                    let output = self.script(script, input)?;
                    output.with_text(Some(output.text.trim_end()).filter(|text| !text.is_empty()).unwrap_or(UNKNOWN))
                }
                WordPiece::ArithmeticExpression(sum) => self.expanded(&sum.value, input)?.with_text("0"),
                WordPiece::ParameterExpansion(_) => {
                    let inside = written.get(piece.start_index + 1..piece.end_index).unwrap_or_default();
                    self.parameter(inside.trim_start_matches('{').trim_end_matches('}'), input)?
                }
            });
        }
        Ok(word)
    }

    /// `inside` is a variable's name, and whatever follows it in the braces.
    fn parameter(&mut self, inside: &str, input: &Data) -> Judged {
        let name_length = inside.find(|c: char| !c.is_ascii_alphanumeric() && c != '_').unwrap_or(inside.len());
        let (name, operation) = inside.split_at(name_length);
        let unset = || Data::literal(if name == "SHELL" { "sh" } else { UNKNOWN });
        let mut value = self.variables.get(name).cloned().unwrap_or_else(unset);
        if !operation.is_empty() {
            value = value.with_text(UNKNOWN);
            if operation.contains("$(") || operation.contains('`') {
                value.mix(&self.expanded(operation, input)?);
            }
        }
        Ok(value)
    }
}
