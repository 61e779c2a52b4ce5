//! What a server sends in place of the page, while its status says that all is well.

use super::Unreadable;

/// A bot wall says little. A page with more than this is about something, whatever phrases it quotes.
const LONGEST_WALL: usize = 1500;
/// A page this short is its message, with or without a heading.
const LONGEST_MESSAGE: usize = 200;

#[rustfmt::skip]
const WALL_HEADINGS: &[&str] = &[
    "just a moment", "attention required", "access denied", "access to this page has been denied", "are you a robot",
    "are you human", "security check", "human verification", "pardon our interruption", "robot check", "captcha",
    "bot verification", "client challenge", "too many requests", "service unavailable", "service temporarily unavailable",
    "internal server error", "bad gateway", "forbidden", "under maintenance", "un momento", "acceso denegado",
    "um momento", "acesso negado", "un instant", "accès refusé", "nur einen moment", "zugriff verweigert",
];

#[rustfmt::skip]
const WALL_PHRASES: &[&str] = &[
    "verify you are human", "verify you are a human", "verify that you are human", "verifying you are human",
    "confirm you are human", "you are not a robot", "you're not a robot", "you're not a bot", "checking your browser",
    "checking if the site connection is secure", "enable javascript and cookies", "please enable js",
    "complete the security check", "complete the captcha", "unusual traffic from your", "incapsula incident",
    "que eres humano", "que no eres un robot", "que você é humano", "que vous êtes humain", "dass sie ein mensch sind",
];

const NEEDS_SCRIPTS: &[&str] = &["enable javascript", "javascript is required", "requires javascript", "loading..."];

#[rustfmt::skip]
const MISSING_HEADINGS: &[&str] = &[
    "not found", "page not found", "file not found", "article not found", "nothing found", "page does not exist",
    "page doesn't exist", "page not available", "page unavailable", "page cannot be found", "page can't be found",
    "page could not be found", "page no longer exists", "page is no longer available", "we couldn't find that page",
    "we can't find that page", "página no encontrada", "página no existe", "no se ha encontrado la página",
    "no se encontró la página", "página não encontrada", "page introuvable", "page non trouvée", "seite nicht gefunden",
    "seite wurde nicht gefunden",
];

/// Words that a message is wrapped in, and that say nothing by themselves.
#[rustfmt::skip]
const PADDING: &[&str] = &[
    "error", "erro", "erreur", "fehler", "http", "oops", "ups", "sorry", "the", "this", "that", "la", "esta", "die", "403",
    "404", "410", "429", "500", "502", "503",
];

/// `headings` are the page's title and its first `h1`.
pub fn refuse(headings: &[&str], text: &str) -> Result<(), Unreadable> {
    if !text.contains(char::is_alphanumeric) {
        return Err(Unreadable::Unavailable("the page shows no text without running its scripts".into()));
    }
    let short = if text.len() <= LONGEST_WALL { folded(text) } else { String::new() };
    let message = if text.len() <= LONGEST_MESSAGE { text } else { "" };
    let headings: Vec<String> = headings.iter().chain([&message]).map(|heading| folded(heading)).collect();
    let headed = |messages: &[&str]| headings.iter().any(|heading| is_one_of(heading, messages));
    if headed(MISSING_HEADINGS) || headings.iter().any(|heading| is_bare_404(heading)) {
        return Err(Unreadable::NotEvidence("it is an error page, though served as a success".into()));
    }
    if !short.is_empty() && (headed(WALL_HEADINGS) || WALL_PHRASES.iter().any(|phrase| short.contains(phrase))) {
        return Err(Unreadable::Unavailable("a bot wall or an outage notice stands in for the page".into()));
    }
    if !message.is_empty() && NEEDS_SCRIPTS.iter().any(|phrase| short.contains(phrase)) {
        return Err(Unreadable::Unavailable("the page shows no text without running its scripts".into()));
    }
    Ok(())
}

fn folded(text: &str) -> String {
    text.to_lowercase().replace('’', "'")
}

/// The clauses of a heading such as `Oops! Page not found | Acme`.
fn clauses(heading: &str) -> impl Iterator<Item = &str> {
    heading.split(['|', '-', '–', '—', '·', ':', '.', ',', '!', '?', '…', '(', ')', '¡', '\n']).map(str::trim)
}

/// A whole clause must be the message: "Body not found after search" is news, and so is "How to fix: page not found".
fn is_one_of(heading: &str, messages: &[&str]) -> bool {
    let says_it = |clause: &str| {
        let words = |text| str::split_whitespace(text).filter(|word| !PADDING.contains(word));
        messages.iter().any(|message| words(clause).eq(words(message)))
    };
    let explains =
        ["how to", "fix", "what is", "cómo", "como ", "comment ", "mdn"].iter().any(|it| heading.contains(it));
    !explains && clauses(heading).any(says_it)
}

fn is_bare_404(heading: &str) -> bool {
    let first = heading.split(['|', '\n']).next().unwrap_or_default();
    let mut words = first.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    first.contains("404") && words.all(|word| PADDING.contains(&word))
}
