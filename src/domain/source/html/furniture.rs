//! The parts of a page that state nothing: menus, cookie banners, and what is not shown.

use lol_html::html_content::{Element, SourceLocation};

use super::hides;

/// A class is only a hint: sites put `has-menu` or `cookies-not-set` on the wrapper of the whole article.
const LONGEST_GUESS: usize = 3000;

#[derive(Clone, Copy)]
pub enum Furniture {
    /// Its tag or role says so.
    Declared,
    /// Hidden for now. A long one is the article itself, which a script will reveal.
    Hidden,
    Menu,
    Consent,
}

impl Furniture {
    pub fn of(name: &str, element: &Element, html: &[u8]) -> Option<Self> {
        match name {
            "nav" | "select" | "template" | "datalist" | "textarea" | "script" | "style" => {
                return Some(Self::Declared);
            }
            "div" | "section" | "aside" | "header" | "footer" | "ul" | "form" | "dialog" | "p" | "span" => {}
            _ => return None,
        }
        // The attributes are read where they stand in `html`, since lol_html would copy each name and value.
        let at = |place: Option<SourceLocation>| place.and_then(|place| html.get(place.bytes())).unwrap_or_default();
        element.attributes().iter().find_map(|attribute| {
            let (name, value) = (at(attribute.name_source_location()), at(attribute.value_source_location()));
            let is = |wanted: &str| name.eq_ignore_ascii_case(wanted.as_bytes());
            if is("class") || is("id") || is("aria-label") {
                Self::named(value)
            } else if is("role") {
                matches!(value, b"navigation" | b"menu" | b"menubar").then_some(Self::Declared)
            } else {
                ((is("hidden") || is("style")) && hides(&attribute.name(), &attribute.value())).then_some(Self::Hidden)
            }
        })
    }

    fn named(names: &[u8]) -> Option<Self> {
        names.split(|byte| !byte.is_ascii_alphabetic()).find_map(|word| {
            let begins = |prefix: &str| {
                word.get(..prefix.len()).is_some_and(|start| start.eq_ignore_ascii_case(prefix.as_bytes()))
            };
            match word.first()?.to_ascii_lowercase() {
                b'c' if begins("cookie") || begins("consent") || begins("cybot") || word == b"cmp" => {
                    Some(Self::Consent)
                }
                b'g' | b'o' | b'd' if begins("gdpr") || begins("onetrust") || begins("didomi") => Some(Self::Consent),
                b'm' | b'n' | b'b' if matches!(word, b"menu" | b"nav" | b"navbar") || begins("breadcrumb") => {
                    Some(Self::Menu)
                }
                _ => None,
            }
        })
    }

    pub fn is_confirmed_by(self, text: &str) -> bool {
        match self {
            Self::Declared => true,
            _ if text.len() > LONGEST_GUESS => false,
            Self::Hidden => true,
            Self::Menu => text.lines().all(|line| line.len() < 60 && !line.ends_with('.')),
            Self::Consent => mentions(&text.to_lowercase(), &[CONSENT, PARTNERS].concat()),
        }
    }
}

#[rustfmt::skip]
const CONSENT: &[&str] = &[
    "use cookies", "uses cookies", "accept", "consent", "privac", "acept", "utiliza", "usamos", "aceit", "utilis",
    "akzept", "verwende", "einwillig",
];
const PARTNERS: &[&str] = &["partner", "vendors", "socios", "parceiros", "partenaires"];
const WE_AND_OUR: &[&str] = &["e and our ", "osotros y nuestros ", "ós e os nossos ", "ous et nos ", "ir und unsere "];

fn mentions(text: &str, phrases: &[&str]) -> bool {
    phrases.iter().any(|phrase| text.contains(phrase))
}

/// The standard opening of a consent banner, which no class need announce.
pub fn drop_consent_lines(text: &mut String) {
    let is_banner = |line: &str| {
        line.len() < 600
            && mentions(line, WE_AND_OUR)
            && mentions(&line.to_lowercase(), PARTNERS)
            && mentions(line, &["ookie", "device", "dispositivo", "appareil", "Gerät"])
    };
    if mentions(text, WE_AND_OUR) {
        *text = text.split_inclusive('\n').filter(|line| !is_banner(line)).collect();
    }
}
