//! What is known of common programs and their options. Lists are words with spaces between them.

use super::walk::{Judged, UNKNOWN};
use super::{Denial, Rule};

pub const SHELLS: &str = "sh bash dash zsh ksh ash mksh fish csh tcsh su source .";
pub const DOWNLOADERS: &str = "curl wget wget2 aria2c fetch http https xh lynx nc ncat netcat socat";
const SENDERS: &str = "ssh scp sftp ftp lftp tftp telnet mail mailx mutt sendmail msmtp rclone gsutil dig nslookup";

/// Programs that run another: each with its options that take a value, and the operands before the command.
const WRAPPERS: [(&str, &str, usize); 11] = [
    ("sudo doas runuser", "-u -g -h -p -C -D -R -T -U --user --group --chdir", 0),
    ("env", "-u -C --unset --chdir", 0),
    ("command builtin nohup setsid busybox chronic unbuffer", "", 0),
    ("exec", "-a", 0),
    ("time", "-f -o", 0),
    ("nice ionice watch", "-n -c --adjustment --interval", 0),
    ("stdbuf", "-i -o -e", 0),
    ("timeout", "-k -s --kill-after --signal", 1),
    ("flock", "-w -E --timeout", 1),
    ("chroot taskset", "", 1),
    ("xargs parallel", "-I -n -P -L -d -E -s -a -j", 0),
];

const CREDENTIAL_NAMES: &str = ".netrc .pgpass .npmrc .pypirc .git-credentials .my.cnf .envrc .credentials.json \
    credentials credentials.json credentials.toml auth.json secrets.json secrets.yml secrets.yaml secrets.toml \
    id_rsa id_dsa id_ecdsa id_ed25519";
const CREDENTIAL_PATHS: &str = ".ssh .aws .gnupg .kube .azure .copydesk .docker/config.json .config/gcloud .config/gh \
    etc/shadow environ";

pub fn is_one_of(word: &str, list: &str) -> bool {
    list.split_whitespace().any(|listed| listed == word)
}

pub fn base_name(path: &str) -> &str {
    path.trim_end_matches('/').rsplit('/').next().unwrap_or(path)
}

/// Whether a one-letter option is given, alone or among others as in `-rf`.
pub fn has_flag(arguments: &[&str], letter: char) -> bool {
    let mut clusters = arguments.iter().filter_map(|argument| argument.strip_prefix('-'));
    clusters.any(|letters| letters.chars().all(char::is_alphanumeric) && letters.contains(letter))
}

/// The places of the arguments that are neither options nor the values of those in `valued`.
pub fn operands(arguments: &[&str], valued: &str) -> Vec<usize> {
    let is_operand = |at: &usize| {
        let is_value = *at > 0 && is_one_of(arguments[at - 1], valued);
        !is_value && (arguments[*at] == "-" || !arguments[*at].starts_with('-'))
    };
    (0..arguments.len()).filter(is_operand).collect()
}

/// Each value given to one of `options`, with its place: `-o x`, `-so x`, `-ox` or `--output=x`.
pub fn value_of<'a>(arguments: &[&'a str], options: &str) -> impl Iterator<Item = (usize, &'a str)> {
    arguments.iter().enumerate().filter_map(move |(at, argument)| {
        let next = || Some((at + 1, *arguments.get(at + 1)?));
        options.split_whitespace().find_map(|option| match (argument.strip_prefix(option), option.strip_prefix("--")) {
            (Some(""), _) => next(),
            (Some(rest), Some(_)) => Some((at, rest.strip_prefix('=')?)),
            (Some(rest), None) => Some((at, rest)),
            (None, None) if argument.ends_with(&option[1..]) && has_flag(&[argument], option.chars().last()?) => next(),
            (None, _) => None,
        })
    })
}

/// Where the wrapped command begins among a wrapper's arguments.
pub fn wrapped_command(program: &str, arguments: &[&str]) -> Option<usize> {
    let (_, valued, own_operands) = WRAPPERS.iter().find(|(names, ..)| is_one_of(program, names))?;
    if program == "command" && matches!(arguments.first(), Some(&("-v" | "-V"))) {
        return None;
    }
    let mut places = operands(arguments, valued).into_iter().filter(|at| {
        let is_assignment = arguments[*at].split_once('=').is_some_and(|(name, _)| !name.contains(' '));
        !is_assignment && arguments[*at] != "-"
    });
    let start = places.nth(*own_operands).unwrap_or(arguments.len());
    // `env -S` and `flock -c` take the command as one text; the caller needs to see the option.
    let takes_text = start > 0 && matches!((program, arguments[start - 1]), ("env", "-S") | ("flock", "-c"));
    Some(start - usize::from(takes_text))
}

/// For an interpreter, the options that give it its code, so that its input is only data.
pub fn inline_code_options(program: &str) -> Option<&'static str> {
    match program.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.') {
        "python" | "pypy" => Some("-c -m"),
        "perl" | "ruby" | "lua" | "Rscript" | "osascript" => Some("-e -E"),
        "node" | "nodejs" | "bun" | "deno" => Some("-e -p --eval --print"),
        "php" => Some("-r"),
        "pwsh" | "powershell" | "tclsh" => Some("-Command"),
        _ => None,
    }
}

pub fn sends(program: &str, arguments: &[&str]) -> bool {
    match program {
        "rsync" => arguments.iter().any(|argument| argument.contains([':', '\u{fffc}'])),
        "gh" => arguments.first().is_some_and(|command| is_one_of(command, "gist release issue pr api")),
        "aws" => arguments.contains(&"s3"),
        "openssl" => arguments.contains(&"s_client"),
        _ => is_one_of(program, DOWNLOADERS) || is_one_of(program, SENDERS),
    }
}

/// The files whose contents may reach the program's output or the network. A key that only signs in is not among them.
pub fn files_read<'a>(program: &str, arguments: &[&'a str]) -> Vec<&'a str> {
    let named = |valued| operands(arguments, valued).into_iter().map(|at| arguments[at]).collect::<Vec<_>>();
    match program {
        "curl" | "wget" | "http" | "https" | "xh" => {
            let attached = arguments.iter().filter_map(|it| it.split_once('@').or_else(|| it.split_once("=<")));
            let attached = attached.filter(|(before, _)| !before.contains("://"));
            let uploaded = value_of(arguments, "-T --upload-file --post-file --body-file").map(|(_, file)| file);
            attached.filter_map(|(_, file)| file.split(';').next()).chain(uploaded).collect()
        }
        "scp" | "rsync" | "cp" | "mv" | "install" => {
            named("-i -F -o -e --exclude").split_last().map_or(Vec::new(), |(_, sources)| sources.to_vec())
        }
        "grep" | "rg" | "sed" | "awk" | "jq" => named("").into_iter().skip(1).collect(),
        "dd" => arguments.iter().filter_map(|argument| argument.strip_prefix("if=")).collect(),
        "ssh" | "sftp" | "ls" | "stat" | "test" | "[" | "wc" | "git" | "tee" => Vec::new(),
        _ => named("--exclude --title --body -t -s"),
    }
}

pub fn files_written<'a>(program: &str, arguments: &[&'a str]) -> Vec<&'a str> {
    let named = || operands(arguments, "").into_iter().map(|at| arguments[at]);
    let values = |options| value_of(arguments, options).map(|(_, file)| file).collect::<Vec<_>>();
    let from_urls =
        || named().filter_map(|url| url.split(['?', '#']).next()).filter(|url| url.contains(['/', '\u{fffc}']));
    match program {
        "curl" if has_flag(arguments, 'O') || arguments.contains(&"--remote-name") => from_urls().collect(),
        "curl" => values("-o --output"),
        "wget" | "wget2" | "aria2c" => match values("-O --output-document") {
            files if files.is_empty() => from_urls().collect(),
            files => files,
        },
        "tee" => named().collect(),
        "cp" | "mv" | "install" | "ln" => named().next_back().into_iter().collect(),
        "tar" if arguments.first().is_some_and(|mode| mode.contains('c')) => {
            named().filter(|file| file.contains(".t")).take(1).collect()
        }
        "zip" => named().take(1).collect(),
        _ => values("-o -out --output"),
    }
}

pub fn is_credential(path: &str, also: &[String]) -> bool {
    let name = base_name(path);
    let is_public = is_one_of(name.rsplit('.').next().unwrap_or(name), "pub example sample template known_hosts");
    let lies_in = |place: &str| format!("/{path}/").contains(&format!("/{}/", place.trim_matches(['~', '/'])));
    let is_usual = is_one_of(name, CREDENTIAL_NAMES)
        || name.starts_with(".env.")
        || [".env", ".env*", ".pem", ".key", ".p12", ".pfx"].iter().any(|ending| name.ends_with(ending))
        || CREDENTIAL_PATHS.split_whitespace().any(lies_in);
    !path.contains("://") && ((is_usual && !is_public) || also.iter().any(|place| lies_in(place)))
}

pub fn is_standard_input(path: &str) -> bool {
    is_one_of(path, "- /dev/stdin /dev/fd/0 /proc/self/fd/0")
}

/// Bash opens a connection for these.
pub fn is_socket(path: &str) -> bool {
    path.starts_with("/dev/tcp/") || path.starts_with("/dev/udp/")
}

/// Denies removing or overwriting any of `paths` that holds a crontab.
pub fn spare_cron_files<'a>(paths: impl IntoIterator<Item = &'a str>) -> Judged<()> {
    let holds_jobs = |path: &str| path.starts_with("/var/spool/cron") || path.starts_with("/etc/cron");
    if paths.into_iter().any(holds_jobs) { Err(wipes_crontab()) } else { Ok(()) }
}

pub fn wipes_crontab() -> Denial {
    let reason = "this would wipe the scheduled jobs; to add one, use `(crontab -l; echo '…') | crontab -`";
    Denial { rule: Rule::Crontab, reason: reason.to_owned() }
}

/// Reads `\n` and `\t`. A character that is spelt as a number stays unknown.
pub fn unescaped(text: &str) -> String {
    let text = text.replace("\\n", "\n").replace("\\t", "\t");
    ["\\x", "\\u", "\\0", "\\1"].iter().fold(text, |text, escape| text.replace(escape, UNKNOWN))
}
