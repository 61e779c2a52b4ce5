//! The visible text of a web page, in one streaming pass.

mod furniture;

use std::cell::RefCell;
use std::rc::Rc;

use encoding_rs::{Encoding, UTF_8};
use lol_html::html_content::{Element, TextChunk, TextType};
use lol_html::{AsciiCompatibleEncoding, HtmlRewriter, Settings, doc_text, element, end_tag};

use self::furniture::Furniture;
use super::{Content, Unreadable, stand_ins};
use crate::domain::element::{Layout, Script, hides};
use crate::domain::language::primary_subtag;

/// A byte-order mark outranks the header's encoding, which outranks a `<meta>` tag's.
pub(super) fn read(bytes: &[u8], declared: Option<&'static Encoding>) -> Result<Content, Unreadable> {
    let declared = Encoding::for_bom(bytes).map(|(encoding, _)| encoding).or(declared);
    let Some(encoding) = AsciiCompatibleEncoding::new(declared.unwrap_or(UTF_8)) else {
        return read(declared.unwrap_or(UTF_8).decode(bytes).0.as_bytes(), Some(UTF_8));
    };
    let page = Rc::new(RefCell::new(Page::default()));
    let mut is_first = true;
    let settings = Settings::new()
        .with_strict(false)
        .with_encoding(encoding)
        .with_adjust_charset_on_meta_tag(declared.is_none())
        .append_element_content_handler(element!("*", |element| {
            if std::mem::take(&mut is_first) {
                // Nobody reads the rewritten page, and lol_html writes nothing for what is removed.
                element.remove();
            }
            let Some(opened) = page.borrow_mut().open(element, bytes) else { return Ok(()) };
            let page = Rc::clone(&page);
            element.on_end_tag(end_tag!(move |_| {
                page.borrow_mut().close(opened);
                Ok(())
            }))
        }))
        .append_document_content_handler(doc_text!(|chunk| {
            page.borrow_mut().chunk(chunk);
            Ok(())
        }));
    let mut parser = HtmlRewriter::new(settings, |_: &[u8]| {});
    let parsed = parser.write(bytes).and_then(|()| parser.end());
    parsed.map_err(|error| Unreadable::Unavailable(format!("its HTML cannot be read: {error}")))?;
    page.take().finish()
}

#[derive(Default)]
struct Page {
    text: String,
    /// The text node so far: an entity may straddle two chunks.
    node: String,
    lang: Option<String>,
    title: Option<String>,
    heading: Option<String>,
    dates: Vec<String>,
    script: Option<Script>,
    in_linked_data: bool,
    preformatted: usize,
}

/// What is left to do when an element ends.
#[derive(Clone, Copy)]
struct Opened {
    layout: Layout,
    role: Role,
    furniture: Option<Furniture>,
    start: usize,
}

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Title,
    Heading,
    Preformatted,
    Other,
}

impl Page {
    fn open(&mut self, element: &Element, html: &[u8]) -> Option<Opened> {
        let name = element.tag_name();
        self.note_metadata(&name, element);
        let layout = Layout::of(&name);
        match layout {
            Layout::Script(script) => self.script = Some(script),
            // Two links or spans with nothing between them are laid out apart by a style sheet.
            Layout::Inline if name == "a" && self.text.ends_with(|c: char| c.is_ascii_digit()) => self.separate(' '),
            _ => self.lay_out(layout),
        }
        if !element.can_have_content() {
            return None;
        }
        let role = match name.as_str() {
            "title" => Role::Title,
            "h1" => Role::Heading,
            "pre" => Role::Preformatted,
            _ => Role::Other,
        };
        self.preformatted += usize::from(role == Role::Preformatted);
        let furniture = Furniture::of(&name, element, html);
        (layout != Layout::Inline || furniture.is_some()).then_some(Opened {
            layout,
            role,
            furniture,
            start: self.text.len(),
        })
    }

    fn close(&mut self, opened: Opened) {
        let inside = self.text.get(opened.start..).unwrap_or_default();
        match opened.role {
            Role::Title if self.title.is_none() => self.title = Some(inside.to_owned()),
            Role::Heading if self.heading.is_none() => self.heading = Some(inside.to_owned()),
            Role::Preformatted => self.preformatted -= 1,
            _ => {}
        }
        if !inside.is_empty() && opened.furniture.is_some_and(|furniture| furniture.is_confirmed_by(inside)) {
            self.text.truncate(opened.start);
        }
        self.lay_out(opened.layout);
    }

    fn lay_out(&mut self, layout: Layout) {
        match layout {
            Layout::Inline => return,
            Layout::Script(_) => {}
            Layout::Apart => self.separate(' '),
            Layout::Cell => self.separate('\t'),
            Layout::Line => self.separate('\n'),
        }
        self.script = None;
    }

    /// Of several separators in a row the strongest stays.
    fn separate(&mut self, separator: char) {
        match (self.text.as_bytes().last(), separator) {
            (None | Some(b'\n'), _) | (Some(b' ' | b'\t'), ' ') => return,
            (Some(b' ' | b'\t'), _) => drop(self.text.pop()),
            _ => {}
        }
        self.text.push(separator);
    }

    fn chunk(&mut self, chunk: &TextChunk) {
        let shown = matches!(chunk.text_type(), TextType::Data | TextType::RCData | TextType::PlainText);
        if !shown && !self.in_linked_data {
            return;
        }
        self.node.push_str(chunk.as_str());
        if chunk.last_in_text_node() {
            let mut node = std::mem::take(&mut self.node);
            if shown {
                self.show(&node);
            } else {
                self.note_linked_data(&node);
            }
            node.clear();
            self.node = node;
        }
    }

    fn show(&mut self, raw: &str) {
        if raw.trim_ascii_start().is_empty() && self.preformatted == 0 {
            return if raw.is_empty() {
            } else {
                self.separate(' ')
            };
        }
        let mut text = htmlize::unescape(raw);
        if let Some(script) = self.script {
            text = script.shift(&text).into();
        }
        for word in text.split_inclusive(|c: char| c.is_ascii_whitespace()) {
            let bare = word.trim_ascii_end();
            self.text.push_str(bare);
            if bare.len() < word.len() {
                self.separate(if self.preformatted > 0 && word.ends_with('\n') { '\n' } else { ' ' });
            }
        }
    }

    fn note_metadata(&mut self, name: &str, element: &Element) {
        let attribute = |name| element.get_attribute(name);
        self.in_linked_data = name == "script" && attribute("type").is_some_and(|it| it == "application/ld+json");
        match name {
            "html" if self.lang.is_none() => {
                self.lang =
                    attribute("lang").as_deref().map(primary_subtag).filter(|it| it.starts_with(char::is_alphabetic));
            }
            "time" => self.note_date(&attribute("datetime").unwrap_or_default()),
            "meta" => {
                let key = ["property", "name", "itemprop"].into_iter().find_map(attribute).unwrap_or_default();
                let key = key.to_ascii_lowercase();
                if ["date", "publish", "modified"].iter().any(|word| key.contains(word)) {
                    self.note_date(&attribute("content").unwrap_or_default());
                }
            }
            _ => {}
        }
    }

    fn note_linked_data(&mut self, json: &str) {
        for key in ["\"datePublished\"", "\"dateModified\""] {
            if let Some((_, rest)) = json.split_once(key) {
                self.note_date(rest.trim_start_matches([':', ' ', '"', '\n']));
            }
        }
    }

    /// Only the first few: the later ones date the comments and the teasers.
    fn note_date(&mut self, value: &str) {
        let day = value.trim().get(..10).map(|day| day.replace('/', "-"));
        let day = day.filter(|day| day.parse::<chrono::NaiveDate>().is_ok() && !self.dates.contains(day));
        self.dates.extend(day.filter(|_| self.dates.len() < 3));
    }

    fn finish(mut self) -> Result<Content, Unreadable> {
        let headings = [&self.title, &self.heading].map(|heading| heading.as_deref().unwrap_or_default());
        stand_ins::refuse(&headings, &self.text)?;
        furniture::drop_consent_lines(&mut self.text);
        for date in std::mem::take(&mut self.dates) {
            self.separate('\n');
            self.text.push_str(&format!("Page dated {date}"));
        }
        self.text.truncate(self.text.trim_end().len());
        self.text.shrink_to_fit();
        Ok(Content { text: self.text, lang: self.lang })
    }
}
