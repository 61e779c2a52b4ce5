//! What every page has: its language, its frame, and its way of saying no.

use askama::Template;
use axum::http::StatusCode;
use axum::response::{Html, IntoResponse, Response};
use chrono::{DateTime, Utc};
use htmlize::escape_text;

use crate::domain::calendar::Calendar;
use crate::domain::language::Language;
use crate::domain::lifecycle::{Standing, State};
use crate::domain::stop::Stop;
use crate::pipeline::Site;

#[derive(Clone)]
pub struct Shell {
    pub site_name: String,
    pub language: Language,
    pub calendar: Calendar,
    pub now: DateTime<Utc>,
    pub person: Option<String>,
    /// Each form carries it, and no other site can know it.
    pub form_key: String,
}

impl Shell {
    pub fn anonymous(site: &Site) -> Self {
        let (site_name, language) = (site.settings.name(), site.settings.language());
        Self {
            site_name,
            language,
            calendar: site.calendar,
            now: site.clock.now(),
            person: None,
            form_key: String::new(),
        }
    }

    pub fn say(&self, english: &'static str, spanish: &'static str) -> &'static str {
        self.language.say(english, spanish)
    }

    /// A message that was worded for a terminal, as HTML: with a capital, and with code for what stands in backticks.
    pub fn sentence(&self, message: &str) -> String {
        let first_word = message.split(' ').next().unwrap_or_default();
        let is_a_word = !first_word.is_empty()
            && first_word != "copydesk"
            && first_word.bytes().all(|byte| byte.is_ascii_lowercase());
        let (initial, rest) = message.split_at(usize::from(is_a_word));
        let piece = |(index, piece): (usize, &str)| match index % 2 {
            0 => escape_text(piece).into_owned(),
            _ => format!("<code>{}</code>", escape_text(piece)),
        };
        initial.to_uppercase() + &rest.split('`').enumerate().map(piece).collect::<String>()
    }

    pub fn time(&self, instant: &DateTime<Utc>) -> String {
        self.calendar.show(*instant)
    }

    pub fn ago(&self, instant: &DateTime<Utc>) -> String {
        let age = self.now - *instant;
        let span = match (age.num_days(), age.num_hours(), age.num_minutes()) {
            (days @ 2.., ..) => format!("{days} {}", self.say("days", "días")),
            (_, hours @ 1.., _) => format!("{hours} h"),
            (.., minutes @ 1..) => format!("{minutes} min"),
            _ => return self.say("just now", "ahora mismo").into(),
        };
        self.language.say(format!("{span} ago"), format!("hace {span}"))
    }

    /// Why a revision is where it is, in a few words, where its state does not say it all.
    pub fn why(&self, standing: &Standing) -> Option<&'static str> {
        match (&standing.hold, standing.state) {
            (Some(hold), _) => Some(self.language.wait(hold.check)),
            (None, State::Quarantined) => standing.reason.as_deref().map(|reason| self.language.set_aside(reason)),
            _ => standing.in_delivery.then(|| self.say("On its way to the site", "De camino al sitio")),
        }
    }

    pub fn refusal(&self, status: StatusCode, message: String) -> Problem {
        Problem(Box::new(Trouble { shell: self.clone(), status, message }))
    }

    pub fn problem(&self, error: anyhow::Error) -> Problem {
        let status = status_of(&error);
        if status.is_server_error() {
            eprintln!("error: the desk: {error:#}");
        }
        self.refusal(status, format!("{error:#}"))
    }
}

pub fn status_of(error: &anyhow::Error) -> StatusCode {
    match error.downcast_ref() {
        Some(Stop::Refused(_) | Stop::Unsure(_)) => StatusCode::CONFLICT,
        Some(Stop::Usage(_)) => StatusCode::BAD_REQUEST,
        None => StatusCode::INTERNAL_SERVER_ERROR,
    }
}

pub struct Problem(Box<Trouble>);

#[derive(Template)]
#[template(path = "problem.html")]
struct Trouble {
    shell: Shell,
    status: StatusCode,
    message: String,
}

impl Problem {
    /// Keeps the first clause alone.
    pub fn without_causes(mut self) -> Self {
        self.0.message.truncate(self.0.message.find(": ").unwrap_or(self.0.message.len()));
        self
    }
}

impl IntoResponse for Problem {
    fn into_response(self) -> Response {
        (self.0.status, page(&*self.0)).into_response()
    }
}

pub fn page(template: &impl Template) -> Response {
    template.render().map(Html).map_err(|_| StatusCode::INTERNAL_SERVER_ERROR).into_response()
}
