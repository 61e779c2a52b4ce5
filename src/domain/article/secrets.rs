//! Recognises credentials in a text, in one pass and with nothing to compile at start-up.

use std::borrow::Cow;
use std::sync::LazyLock;

use crate::domain::span::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Secret {
    /// What it looks like, with its article: "an AWS access key".
    pub kind: &'static str,
    /// The secret part only. A vendor's prefix before it is public.
    pub span: Span,
}

/// Credentials that announce themselves with a prefix.
struct Prefixed {
    kind: &'static str,
    prefixes: &'static [&'static str],
    /// What may follow the prefix besides letters and digits.
    marks: &'static [u8],
    min_length: usize,
}

const fn prefixed(
    kind: &'static str,
    prefixes: &'static [&'static str],
    marks: &'static [u8],
    min_length: usize,
) -> Prefixed {
    Prefixed { kind, prefixes, marks, min_length }
}

const PREFIXED: &[Prefixed] = &[
    prefixed("an Anthropic key", &["sk-ant-"], b"-_", 20),
    prefixed("an OpenRouter key", &["sk-or-v1-"], b"", 20),
    prefixed("an OpenAI key", &["sk-proj-", "sk-svcacct-", "sk-admin-"], b"-_", 20),
    prefixed("a model provider's key", &["sk-live-", "sk-test-"], b"-_", 20),
    prefixed("a model provider's key", &["sk-", "gsk_", "xai-", "pplx-", "r8_"], b"", 20),
    prefixed("a Hugging Face token", &["hf_"], b"", 30),
    prefixed("a Google key", &["AIza", "GOCSPX-"], b"-_", 28),
    prefixed("a Google access token", &["ya29."], b"-_.", 30),
    prefixed("an AWS access key", &["AKIA", "ASIA"], b"", 16),
    prefixed("a GitHub token", &["ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_"], b"_", 30),
    prefixed("a GitLab token", &["glpat-"], b"-_", 20),
    prefixed("a Slack token", &["xoxb-", "xoxp-", "xoxa-", "xoxs-", "xapp-"], b"-", 20),
    prefixed("a Slack webhook", &["hooks.slack.com/services/"], b"/", 30),
    prefixed("a Discord webhook", &["discord.com/api/webhooks/", "discordapp.com/api/webhooks/"], b"/-_", 50),
    prefixed("a Stripe key", &["sk_live_", "sk_test_", "rk_live_", "whsec_"], b"", 20),
    prefixed("a SendGrid key", &["SG."], b"-_.", 60),
    prefixed("a package registry's token", &["npm_"], b"", 36),
    prefixed("a package registry's token", &["pypi-AgE", "dckr_pat_"], b"-_", 24),
    prefixed("a hosting provider's token", &["dop_v1_", "nfp_", "shpat_"], b"", 32),
    prefixed("a Tailscale key", &["tskey-"], b"-", 24),
    prefixed("an age private key", &["AGE-SECRET-KEY-1"], b"", 50),
];

/// For each byte, the ASCII characters that follow it where a secret is recognised, as bits. Few pairs of prose do.
static OPENINGS: LazyLock<[u128; 256]> = LazyLock::new(|| {
    let mut table = [0; 256];
    let prefixes = PREFIXED.iter().flat_map(|row| row.prefixes).chain(&BEARER).chain(&[WEB_TOKEN, PRIVATE_KEY]);
    for prefix in prefixes.map(|prefix| prefix.as_bytes()) {
        table[usize::from(prefix[0])] |= 1 << prefix[1] | 1 << b'\\';
    }
    (table[usize::from(b':')], table[usize::from(b'=')]) = (u128::MAX, u128::MAX);
    table
});

const BEARER: [&str; 2] = ["Bearer ", "bearer "];
const WEB_TOKEN: &str = "eyJ";
const PRIVATE_KEY: &str = "-----BEGIN ";

/// How the name of a setting that holds a credential ends, without its separators.
const SECRET_NAMES: [&str; 10] = [
    "apikey",
    "secret",
    "secretkey",
    "accesskey",
    "privatekey",
    "token",
    "password",
    "passwd",
    "contraseña",
    "adminkey",
];

const STAND_INS: [&str; 9] =
    ["xxxxx", "*****", "your", "changeme", "placeholder", "redacted", "tu-clave", "tu_clave", "-here"];

/// No credential is longer.
const MAX_LENGTH: usize = 4096;

/// The shortest run of base64 that is taken for a line of a private key.
const KEY_LINE: usize = 24;

/// Enough of a key to recognise it by, and little enough that a text made of near misses is read quickly.
const GLIMPSE: usize = 160;

/// Every secret in `text`, in order and without overlaps.
pub fn find(text: &str) -> Vec<Secret> {
    let bytes = text.as_bytes();
    let mut found: Vec<Secret> = Vec::new();
    let mut at = 0;
    let openings = &*OPENINGS;
    let may_open = |pair: &[u8]| openings[usize::from(pair[0])] >> (pair[1] & 127) & 1 == 1;
    while let Some(skipped) = bytes[at..].windows(2).position(may_open) {
        at += skipped;
        let begins_word = match bytes[..at] {
            // A line break or a tab, as a quoted string spells it.
            [] | [.., b'\\', b'n' | b'r' | b't'] => true,
            [.., before] => !before.is_ascii_alphanumeric(),
        };
        let near = |find: fn(&str, usize) -> Option<Secret>| {
            let glimpsed = find(&text[..text.floor_char_boundary(at + GLIMPSE)], at)?;
            find(text, at).or(Some(glimpsed))
        };
        let secret = match bytes[at] {
            b':' => url_password(text, at).or_else(|| near(bot_token)).or_else(|| near(assigned)),
            b'=' => near(assigned),
            b'-' => private_key(text, at),
            b'B' | b'b' => near(bearer),
            // Never from inside a run that was just read, which would read it again and again.
            b'e' if begins_word && !text[..at].ends_with(['-', '_', '.']) => web_token(text, at),
            _ if begins_word => near(with_prefix),
            _ => None,
        };
        at = secret.map_or(at + 1, |secret| secret.span.end);
        found.extend(secret);
    }
    found
}

/// `text` with each secret replaced by asterisks, byte for byte, so that spans and lines still hold.
pub fn blank(text: &str) -> Cow<'_, str> {
    let secrets = find(text);
    if secrets.is_empty() {
        return Cow::Borrowed(text);
    }
    let mut blanked = String::with_capacity(text.len());
    for Secret { span, .. } in secrets {
        blanked.push_str(&text[blanked.len()..span.start]);
        blanked.extend(span.of(text).bytes().map(|byte| if byte == b'\n' { '\n' } else { '*' }));
    }
    blanked.push_str(&text[blanked.len()..]);
    Cow::Owned(blanked)
}

fn with_prefix(text: &str, at: usize) -> Option<Secret> {
    PREFIXED.iter().find_map(|row| {
        let start = row.prefixes.iter().find_map(|prefix| after(text, at, prefix))?;
        (run(text, start, row.marks).range().len() >= row.min_length).then_some(())?;
        let span = run(text, start, &[row.marks, b"-_"].concat());
        (!is_stand_in(span.of(text))).then_some(Secret { kind: row.kind, span })
    })
}

/// Where `prefix` ends if it stands at `at`. Markdown writers escape `_` and `-`, which hides nothing.
fn after(text: &str, mut at: usize, prefix: &str) -> Option<usize> {
    for expected in prefix.bytes() {
        at += usize::from(text.as_bytes().get(at) == Some(&b'\\'));
        (text.as_bytes().get(at) == Some(&expected)).then_some(())?;
        at += 1;
    }
    Some(at)
}

/// The letters, digits and `marks` from `start` on, escaped marks included.
fn run(text: &str, start: usize, marks: &[u8]) -> Span {
    let rest = &text.as_bytes()[start..];
    let belongs = |&(index, byte): &(usize, &u8)| {
        let escapes_mark = *byte == b'\\' && rest.get(index + 1).is_some_and(|next| marks.contains(next));
        byte.is_ascii_alphanumeric() || marks.contains(byte) || escapes_mark
    };
    Span::new(start, start + rest.iter().enumerate().take(MAX_LENGTH).take_while(belongs).count())
}

fn is_stand_in(value: &str) -> bool {
    let lower = value.to_ascii_lowercase();
    // Four letters turn up by chance in a long key, but hardly ever as a word of their own.
    let has = |stand_in: &&str| match *stand_in {
        "your" => lower.starts_with("your") || lower.split(['-', '_']).any(|word| word == "your"),
        stand_in => lower.contains(stand_in),
    };
    STAND_INS.iter().any(has)
}

/// Generated values keep changing between digits, capitals and small letters; names and words do not.
fn looks_generated(value: &str) -> bool {
    let class = |byte: &u8| (byte.is_ascii_digit(), byte.is_ascii_uppercase());
    let classes: Vec<_> = value.bytes().filter(u8::is_ascii_alphanumeric).map(|byte| class(&byte)).collect();
    let changes = classes.windows(2).filter(|pair| pair[0] != pair[1]).count();
    let digits = classes.iter().filter(|(is_digit, _)| *is_digit).count();
    let is_mixed = if digits >= 2 { changes * 4 >= classes.len() } else { changes * 2 >= classes.len() };
    classes.len() >= 16 && is_mixed && !is_stand_in(value)
}

/// A generated value, reported under its vendor's name if it has a known prefix.
fn generated_value(text: &str, start: usize, kind: &'static str) -> Option<Secret> {
    let span = run(text, start, b"-_+/.:");
    let span = Span::new(start, start + span.of(text).trim_end_matches(['.', ':']).len());
    let is_address = span.of(text).contains("://") || span.of(text).starts_with(['/', '.']);
    with_prefix(text, start)
        .or_else(|| (!is_address && looks_generated(span.of(text))).then_some(Secret { kind, span }))
}

/// `API_KEY=…`, `"token": "…"`, `?api_key=…`.
fn assigned(text: &str, sign: usize) -> Option<Secret> {
    const PADDING: [char; 5] = [' ', '"', '\'', '`', '*'];
    let name = text[..sign].trim_end_matches(PADDING).chars().rev().filter(|c| !matches!(c, '_' | '-' | ' ' | '\\'));
    let is_named = |known: &&str| {
        let mut written = name.clone().flat_map(char::to_lowercase);
        known.chars().rev().all(|expected| written.next() == Some(expected))
    };
    SECRET_NAMES.iter().any(is_named).then_some(())?;
    let start = text.len() - text[sign + 1..].trim_start_matches(PADDING).len();
    generated_value(text, start, "a credential")
}

fn bearer(text: &str, at: usize) -> Option<Secret> {
    generated_value(text, BEARER.iter().find_map(|word| after(text, at, word))?, "a bearer token")
}

fn web_token(text: &str, at: usize) -> Option<Secret> {
    let span = run(text, after(text, at, WEB_TOKEN)?, b"-_.");
    let parts: Vec<&str> = span.of(text).splitn(4, '.').collect();
    let is_signed =
        matches!(parts[..], [_, claims, signature, ..] if claims.starts_with("eyJ") && signature.len() >= 20);
    is_signed.then_some(Secret { kind: "a signed web token", span })
}

/// Telegram's `123456789:AA…`.
fn bot_token(text: &str, colon: usize) -> Option<Secret> {
    after(text, colon, ":AA")?;
    let span = run(text, colon + 1, b"-_");
    let digits = text[..colon].bytes().rev().take_while(u8::is_ascii_digit).count();
    (digits >= 8 && span.range().len() >= 34 && !is_stand_in(span.of(text)))
        .then_some(Secret { kind: "a Telegram bot token", span })
}

/// `scheme://user:password@host`. Tutorials write a plain word or a variable there.
fn url_password(text: &str, colon: usize) -> Option<Secret> {
    let user = run(text, after(text, colon, "://")?, b"-_.%+");
    let span = run(text, after(text, user.end, ":")?, b"-_.%+!$&=~^#");
    after(text, span.end, "@")?;
    let password = span.of(text);
    let lower = password.to_ascii_lowercase();
    let is_example =
        password.starts_with('$') || lower.starts_with("pass") || lower.contains("password") || is_stand_in(password);
    let is_word =
        password.len() < 24 && !password.bytes().any(|byte| byte.is_ascii_digit()) && !looks_generated(password);
    (password.len() >= 6 && !is_example && !is_word).then_some(Secret { kind: "a password in a URL", span })
}

/// The header alone is prose about keys; it takes a line of base64 after it to be one.
fn private_key(text: &str, at: usize) -> Option<Secret> {
    let label = run(text, after(text, at, PRIVATE_KEY)?, b" ");
    label.of(text).contains("PRIVATE KEY").then_some(())?;
    let start = after(text, label.end, "-----")?;
    let rest = &text[start..text.floor_char_boundary(start + 4 * MAX_LENGTH)];
    let key = match rest.split_once("-----") {
        Some((key, footer)) if footer.starts_with("END") => key,
        Some((rest, _)) => cut_short(rest),
        None => cut_short(rest),
    };
    let has_material = key.split(|c| !is_base64(c)).any(|line| line.len() >= KEY_LINE && !is_stand_in(line));
    has_material.then_some(Secret { kind: "a private key", span: Span::new(start, start + key.len()) })
}

/// A key with no footer runs through any indentation or quoting, up to the first ordinary word.
fn cut_short(rest: &str) -> &str {
    let is_word = |piece: &str| {
        (2..KEY_LINE).contains(&piece.len()) && piece.bytes().skip(1).all(|byte| byte.is_ascii_lowercase())
    };
    let pieces = rest.split_inclusive(|c| !is_base64(c));
    let length = pieces.take_while(|piece| !is_word(piece.trim_end_matches(|c| !is_base64(c)))).map(str::len).sum();
    rest[..length].trim_end_matches(|c| !is_base64(c))
}

fn is_base64(c: char) -> bool {
    c.is_ascii_alphanumeric() || matches!(c, '+' | '/' | '=')
}
