//! What a command needs in order to start: its program, its script, and the installation of their interpreter.
//!
//! A file that is merely an argument is not among them, or `cat SECRET` would be its own permission.

use std::collections::BTreeSet;
use std::ffi::{OsStr, OsString};
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use super::layout::trace;

const SHELLS: [&str; 4] = ["sh", "bash", "dash", "zsh"];
const INTERPRETERS: [&str; 8] = ["python", "pypy", "node", "deno", "bun", "ruby", "perl", "php"];
/// Words after which the real command is still to come.
const PREFIXES: [&str; 12] =
    ["exec", "env", "nice", "nohup", "timeout", "time", "if", "then", "else", "while", "do", "{"];

/// The parts of an installation that hold code. Its other folders may hold anything.
const INSTALLATION: [&str; 5] = ["bin", "lib", "lib64", "libexec", "pyvenv.cfg"];
/// The same for pyenv and its relatives.
const VERSION_MANAGER: [&str; 7] = ["shims", "versions", "version", "bin", "libexec", "plugins", "pyenv.d"];

const LONGEST_SCRIPT: u64 = 64 << 10;

pub struct Needs<'a> {
    folder: &'a Path,
    /// The programs and scripts themselves.
    pub files: BTreeSet<PathBuf>,
    /// What they may load. Not all of it exists.
    pub surroundings: BTreeSet<PathBuf>,
}

impl<'a> Needs<'a> {
    /// Of the command `words`, started in `folder`.
    pub fn of(words: &[OsString], folder: &'a Path) -> Self {
        let mut needs = Self { folder, files: BTreeSet::new(), surroundings: BTreeSet::new() };
        needs.command(words);
        needs
    }

    fn command(&mut self, words: &[OsString]) {
        let Some((program, arguments)) = past_prefixes(words).split_first() else { return };
        self.program(program);
        let is_shell = is_one_of(&SHELLS, program);
        if !is_shell && !is_one_of(&INTERPRETERS, program) {
            return;
        }
        let options = arguments.iter().take_while(|word| word.as_encoded_bytes().starts_with(b"-")).count();
        let (options, [operand, ..]) = arguments.split_at(options) else { return };
        let takes_code = |option: &OsString| option.to_str().is_some_and(|o| !o.starts_with("--") && o.ends_with('c'));
        if is_shell && options.iter().any(takes_code) {
            commands_in(&operand.to_string_lossy()).for_each(|words| self.command(&words));
        } else {
            self.file(self.folder.join(operand), is_shell);
        }
    }

    fn program(&mut self, name: &OsStr) {
        if let Ok(path) = which::which_in(name, std::env::var_os("PATH"), self.folder) {
            self.file(path, false);
        }
    }

    fn file(&mut self, path: PathBuf, is_for_a_shell: bool) {
        let Some((links, real)) = trace(&path).filter(|(_, real)| real.is_file()) else { return };
        if !self.files.insert(path) {
            return;
        }
        links.iter().map(|(link, _)| link).chain([&real]).for_each(|name| self.surround(name));

        let mut start = Vec::new();
        let _ = File::open(&real).and_then(|file| file.take(LONGEST_SCRIPT).read_to_end(&mut start));
        let text = String::from_utf8_lossy(&start);
        let first_line = text.strip_prefix("#!").and_then(|rest| rest.lines().next()).unwrap_or_default();
        let words: Vec<OsString> = first_line.split_whitespace().map(Into::into).collect();
        let is_runner = |word: &&OsString| is_one_of(&SHELLS, word) || is_one_of(&INTERPRETERS, word);
        let interpreter = past_prefixes(&words).first().filter(is_runner);
        interpreter.into_iter().for_each(|interpreter| self.program(interpreter));
        // A script may be a stranger's, so it gets only programs on the PATH, and no file of its own choosing.
        if is_for_a_shell || interpreter.is_some_and(|interpreter| is_one_of(&SHELLS, interpreter)) {
            for words in commands_in(&text) {
                let name = past_prefixes(&words).first().filter(|name| !name.as_encoded_bytes().contains(&b'/'));
                name.into_iter().for_each(|name| self.program(name));
            }
        }
    }

    fn surround(&mut self, file: &Path) {
        let Some((parent, prefix)) = file.parent().and_then(|parent| Some((parent, parent.parent()?))) else { return };
        self.surroundings.extend(file.ancestors().filter(|above| above.ends_with("node_modules")).map(Path::to_owned));
        if file.extension().is_some_and(|extension| ["js", "mjs", "cjs", "ts"].iter().any(|js| extension == *js)) {
            self.surroundings.extend(["node_modules", "package.json"].map(|name| parent.join(name)));
        }
        if parent.ends_with("shims") && prefix.join("versions").is_dir() {
            self.surroundings.extend(VERSION_MANAGER.map(|part| prefix.join(part)));
            self.surroundings.extend(self.folder.ancestors().map(|above| above.join(".python-version")));
        } else if parent.ends_with("bin") && !is_an_installation(prefix) {
            // What `pip install --user` puts beside it.
            let libraries = prefix.join("lib").read_dir().into_iter().flatten().flatten();
            self.surroundings
                .extend(libraries.filter(|it| is_one_of(&["python"], &it.file_name())).map(|it| it.path()));
        } else if parent.ends_with("bin") {
            self.surroundings.extend(INSTALLATION.map(|part| prefix.join(part)));
            // A virtualenv made with `--copies` has no link to its base.
            let virtualenv = std::fs::read_to_string(prefix.join("pyvenv.cfg")).unwrap_or_default();
            if let Some(base) = virtualenv.lines().find_map(|line| line.strip_prefix("home = ")) {
                self.file(Path::new(base).join("python3"), false);
            }
        }
    }
}

/// As against a place such as `~/.local`, whose `bin` holds the operator's own scripts too.
fn is_an_installation(prefix: &Path) -> bool {
    let is_personal = prefix.ends_with(".local") || std::env::home_dir().is_some_and(|home| home == prefix);
    !is_personal && ["pyvenv.cfg", "conda-meta", "include"].iter().any(|mark| prefix.join(mark).exists())
}

/// Whether `program` is one of `names`, in any version.
fn is_one_of(names: &[&str], program: &OsStr) -> bool {
    let name = Path::new(program).file_name().and_then(OsStr::to_str).unwrap_or_default();
    names.contains(&name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.'))
}

/// Drops what stands before the program in `exec env -i A=b timeout 5 program`.
fn past_prefixes(words: &[OsString]) -> &[OsString] {
    let is_prefix = |word: &&OsString| {
        let text = word.to_string_lossy();
        is_one_of(&PREFIXES, word) || text.contains('=') || text.starts_with(|c: char| c == '-' || c.is_ascii_digit())
    };
    &words[words.iter().take_while(is_prefix).count()..]
}

/// A rough reading, which is enough: a program that it misses stays hidden until the task lists it.
fn commands_in(script: &str) -> impl Iterator<Item = Vec<OsString>> {
    let words = |command: &str| command.split_whitespace().map(|word| word.trim_matches(['"', '\'']).into()).collect();
    script.split([';', '&', '|', '(', ')', '`', '\n']).map(words)
}
