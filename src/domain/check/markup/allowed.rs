//! The elements, attributes and addresses that an article may hold.

use super::tag::Tag;
use crate::domain::check::citation::Citation;
use crate::domain::check::{MarkupRules, hosts};

const ELEMENTS: &str = "a abbr address article aside audio b bdi bdo big blockquote br caption center cite code col \
    colgroup dd del details dfn div dl dt em figcaption figure font footer h1 h2 h3 h4 h5 h6 header hr i img ins kbd li \
    mark meter nav ol p picture pre progress q rp rt ruby s samp section small source span strike strong sub summary \
    sup table tbody td tfoot th thead time tr track tt u ul var video wbr";

/// The rest of HTML that does anything. A name in neither list is no element, and a browser ignores it.
const ACTIVE_ELEMENTS: &str = "applet area base basefont bgsound body button canvas datalist dialog embed fencedframe \
    fieldset form frame frameset head html image input isindex keygen link listing main map marquee math meta noembed \
    noframes noscript object optgroup option output param plaintext portal select slot style svg template textarea \
    title xmp";

const ATTRIBUTES: &str = "abbr align allow allowfullscreen alt aria-describedby aria-label aria-labelledby border \
    cellpadding cellspacing class color colspan controls datetime decoding default dir download frameborder headers \
    height hreflang id kind label lang loading loop markdown max media min muted name open playsinline preload \
    referrerpolicy rel reversed role rowspan sandbox scope scrolling sizes span srclang start target title translate \
    type valign value width";

const ADDRESS_ATTRIBUTES: &str = "cite href poster src srcset";

/// These act by their presence. Any other attribute without a value is a stray word.
const SWITCHES: &str = "autofocus autoplay contenteditable hidden inert popover";

/// Styles that cannot hide text, cover the page or load anything.
const STYLES: &str = "border border-collapse border-radius float font-style font-weight height max-width text-align \
    text-decoration vertical-align width";

const SCHEMES: &str = "http https mailto tel sms ftp ftps sftp geo doi urn irc ircs xmpp matrix magnet gemini";

/// From least to most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Harm {
    Vanishes,
    Restyles,
    Acts,
    Runs,
}

pub struct Fault {
    pub harm: Harm,
    pub code: &'static str,
    pub message: String,
    pub help: &'static str,
}

impl Fault {
    fn new(harm: Harm, code: &'static str, message: impl Into<String>, help: &'static str) -> Self {
        Self { harm, code, message: message.into(), help }
    }

    pub fn in_code(self) -> Self {
        let message = format!("{}, and the site's generator would not treat this as code", self.message);
        Self {
            message,
            help: "use a closed ``` fence after a blank line, with one word at most, outside any HTML element",
            ..self
        }
    }
}

const AS_CODE: &str = "remove it, or put it in `backticks` or a code block to show it as text";

fn lists(list: &str, name: &str) -> bool {
    list.split(' ').any(|listed| listed == name)
}

pub fn tag(tag: &Tag, rules: &MarkupRules) -> Vec<Fault> {
    let name = tag.name.as_str();
    let element = match name {
        "script" => return vec![Fault::new(Harm::Runs, "script", "a `<script>` would run on the site", AS_CODE)],
        "iframe" => frame(tag, rules),
        _ if lists(ELEMENTS, name) => None,
        _ if lists(ACTIVE_ELEMENTS, name) => {
            return vec![Fault::new(
                Harm::Acts,
                "element",
                format!("`<{name}>` is not allowed in an article"),
                AS_CODE,
            )];
        }
        _ => Some(Fault::new(
            Harm::Vanishes,
            "unknown-element",
            format!("`<{name}>` reads as a tag, so the page will not show it"),
            AS_CODE,
        )),
    };
    element.into_iter().chain(tag.attributes.iter().filter_map(|(name, value)| attribute(name, value))).collect()
}

fn frame(tag: &Tag, rules: &MarkupRules) -> Option<Fault> {
    let message = match tag.attribute("src").and_then(|src| Citation::parse(&htmlize::unescape_attribute(src))) {
        Some(Citation::Web(url)) if hosts::is_among(&url, &rules.embed_hosts) => return None,
        Some(Citation::Web(url)) => {
            format!("{} is not a host that this site embeds", url.host_str().unwrap_or_default())
        }
        _ => "an `<iframe>` must show a web address".to_owned(),
    };
    Some(Fault::new(
        Harm::Acts,
        "embed",
        message,
        "link to it instead; the operator lists hosts in `markup.embed_hosts`",
    ))
}

pub fn attribute(name: &str, value: &str) -> Option<Fault> {
    let is_handler = name.strip_prefix("on").is_some_and(|event| event.len() >= 3) && !value.is_empty();
    if is_handler || name == "srcdoc" {
        return Some(Fault::new(
            Harm::Runs,
            "handler",
            format!("`{name}` would run a script on the site"),
            "remove the attribute",
        ));
    }
    if lists(ADDRESS_ATTRIBUTES, name) {
        return address(value);
    }
    let is_allowed = match name {
        "style" => value.split(';').all(is_plain_style),
        _ => lists(ATTRIBUTES, name) || (value.is_empty() && !lists(SWITCHES, name)),
    };
    let what = if name == "style" { "this `style`".to_owned() } else { format!("the attribute `{name}`") };
    (!is_allowed).then(|| {
        Fault::new(Harm::Restyles, "attribute", format!("{what} is not allowed in an article"), "remove the attribute")
    })
}

fn is_plain_style(rule: &str) -> bool {
    let Some((property, value)) = rule.split_once(':') else { return rule.trim().is_empty() };
    lists(STYLES, &property.trim().to_ascii_lowercase()) && !value.contains(['(', '\\', '&'])
}

/// A browser ignores tabs and line ends anywhere in an address, and control characters before it.
pub fn address(written: &str) -> Option<Fault> {
    let decoded = htmlize::unescape_attribute(written).replace(['\t', '\n', '\r'], "");
    let (scheme, _) = decoded.trim_start_matches(|c| c <= ' ').split_once(':')?;
    let is_scheme = scheme.starts_with(|c: char| c.is_ascii_alphabetic())
        && scheme.chars().all(|c| c.is_ascii_alphanumeric() || matches!(c, '+' | '-' | '.'));
    let scheme = scheme.to_ascii_lowercase();
    let (harm, effect) = match scheme.as_str() {
        _ if !is_scheme || lists(SCHEMES, &scheme) => return None,
        "javascript" | "vbscript" | "data" => (Harm::Runs, "can run a script on the site"),
        _ => (Harm::Restyles, "is not allowed in an article"),
    };
    let help = "use an `https:` address, or a file beside the article";
    Some(Fault::new(harm, "address", format!("a `{scheme}:` address {effect}"), help))
}

pub fn unfinished() -> Fault {
    let message = "this tag or comment never ends, so it would swallow what follows it";
    Fault::new(
        Harm::Runs,
        "unfinished",
        message,
        "close it, with no blank line inside, or write `&lt;` for a plain `<`",
    )
}

pub fn extension() -> Fault {
    Fault::new(Harm::Acts, "extension", "`{::` changes how kramdown reads the page", AS_CODE)
}

pub fn too_many(limit: usize) -> Fault {
    Fault::new(
        Harm::Runs,
        "too-many",
        format!("the article is over the limit of {limit} HTML tags"),
        "write it in Markdown",
    )
}
