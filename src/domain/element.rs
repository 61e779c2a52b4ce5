//! How an HTML element sets its text apart from its neighbours'.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layout {
    /// It may stand in the middle of a word or a number.
    Inline,
    /// On the same line, but never part of its neighbour.
    Apart,
    Script(Script),
    Cell,
    Line,
}

impl Layout {
    pub fn of(element: &str) -> Self {
        match element {
            "sup" => Self::Script(Script::Super),
            "sub" => Self::Script(Script::Sub),
            "td" | "th" => Self::Cell,
            "img" | "button" | "label" | "input" | "del" | "s" | "strike" | "time" | "rt" => Self::Apart,
            "p" | "div" | "br" | "hr" | "li" | "ul" | "ol" | "dl" | "dt" | "dd" | "tr" | "table" | "caption" | "h1"
            | "h2" | "h3" | "h4" | "h5" | "h6" | "title" | "body" | "main" | "article" | "section" | "aside"
            | "nav" | "header" | "footer" | "address" | "blockquote" | "pre" | "figure" | "figcaption" | "details"
            | "summary" | "form" | "fieldset" | "legend" | "center" | "dialog" | "option" | "textarea" | "text"
            | "item" | "entry" | "description" | "pubdate" => Self::Line,
            _ => Self::Inline,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Script {
    Super,
    Sub,
}

impl Script {
    /// Raises or lowers the digits, so that `58<sup>3</sup>` is not 583 while `1<sup>st</sup>` stays one word.
    pub fn shift(self, text: &str) -> String {
        // A figure or a sentence in small type is no exponent or footnote mark, and must stay readable.
        if text.contains(['%', '$', '€', '£']) || text.trim().contains(' ') && text.contains(char::is_alphabetic) {
            return format!(" {text} ");
        }
        let digits = match self {
            Self::Super => ['⁰', '¹', '²', '³', '⁴', '⁵', '⁶', '⁷', '⁸', '⁹'],
            Self::Sub => ['₀', '₁', '₂', '₃', '₄', '₅', '₆', '₇', '₈', '₉'],
        };
        let shifted = |c: char| match c {
            '-' | '−' if self == Self::Super => '⁻',
            _ => c.to_digit(10).map_or(c, |digit| digits[digit as usize]),
        };
        text.chars().map(shifted).collect()
    }
}

/// Whether an attribute keeps its element off the screen.
pub fn hides(attribute: &str, value: &str) -> bool {
    let is_none = |(property, value): (&str, &str)| property.trim() == "display" && value.trim().starts_with("none");
    match attribute {
        "hidden" => value != "until-found",
        "style" => value.split(';').filter_map(|rule| rule.split_once(':')).any(is_none),
        _ => false,
    }
}
