//! Who is at the desk. The cookie holds a person's token, so revoking the token ends every session.

use askama::Template;
use axum::Form;
use axum::extract::{FromRequest, FromRequestParts, Query, RawForm, Request, State};
use axum::http::request::Parts;
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::{IntoResponse, Redirect, Response};
use serde::Deserialize;

use super::shell::{Problem, Shell, page};
use crate::domain::delivery::digest;
use crate::domain::grant::{Lack, Right};
use crate::pipeline::Site;
use crate::pipeline::tokens::{self, Person};

const COOKIE: &str = "copydesk";
const DAYS_SIGNED_IN: u32 = 90;

/// A signed-in person, and the site under its settings of this moment.
pub struct Session {
    pub site: Site,
    pub person: Person,
    pub shell: Shell,
}

impl FromRequestParts<Site> for Session {
    type Rejection = Response;

    async fn from_request_parts(parts: &mut Parts, site: &Site) -> Result<Self, Response> {
        let cookies = parts.headers.get_all(header::COOKIE).iter().filter_map(|value| value.to_str().ok());
        let secret = cookies
            .flat_map(|line| line.split(';'))
            .find_map(|pair| pair.trim().strip_prefix(COOKIE)?.strip_prefix('='));
        let secret = secret.unwrap_or_default();
        let anonymous = Shell::anonymous(site);
        // To somebody who may not be signed in, the cause of a breakage is not told.
        let person = person(site, secret).await.map_err(|error| {
            anonymous.problem(error.context("cannot check who you are")).without_causes().into_response()
        })?;
        let Some(person) = person else {
            let next = form_urlencoded::byte_serialize(parts.uri.path().as_bytes()).collect::<String>();
            return Err(match parts.method.is_safe() {
                true => Redirect::to(&format!("/sign-in?next={next}")).into_response(),
                false => (StatusCode::UNAUTHORIZED, page(&SignIn { shell: &anonymous, next: "/", failed: false }))
                    .into_response(),
            });
        };
        let site = site.reloaded().map_err(|error| anonymous.problem(error).into_response())?;
        let shell = Shell {
            person: Some(person.name.clone()),
            form_key: digest(format!("form:{secret}")),
            ..Shell::anonymous(&site)
        };
        Ok(Self { site, person, shell })
    }
}

impl Session {
    pub fn may(&self, right: Right) -> bool {
        self.lack(right).is_none()
    }

    pub fn require(&self, right: Right) -> Result<(), Problem> {
        let Some(lack) = self.lack(right) else { return Ok(()) };
        let flags = lack.flags();
        let message = self.shell.language.say(
            format!("Your token does not allow this. The operator can make one that does, with `{flags}`."),
            format!("Tu clave no lo permite. Quien administra el sitio puede crear otra que sí, con `{flags}`."),
        );
        Err(self.shell.refusal(StatusCode::FORBIDDEN, message))
    }

    fn lack(&self, right: Right) -> Option<Lack> {
        let destinations = self.site.settings.destinations();
        let touched = destinations.iter().filter(|_| right.reaches_readers()).map(|destination| destination.name());
        Lack::of(&self.person.grants, &self.person.destinations, right, &touched.collect::<Vec<_>>())
    }
}

/// A form that a signed-in person sent from one of the desk's own pages.
pub struct Posted {
    pub session: Session,
    fields: Vec<(String, String)>,
}

impl FromRequest<Site> for Posted {
    type Rejection = Response;

    async fn from_request(request: Request, site: &Site) -> Result<Self, Response> {
        let (mut parts, body) = request.into_parts();
        let session = Session::from_request_parts(&mut parts, site).await?;
        let RawForm(form) =
            RawForm::from_request(Request::from_parts(parts, body), site).await.map_err(IntoResponse::into_response)?;
        let posted = Self { session, fields: form_urlencoded::parse(&form).into_owned().collect() };
        let shell = &posted.session.shell;
        // Digests are compared, so that the time taken says nothing about the key.
        if posted.field("key").map(digest) != Some(digest(&shell.form_key)) {
            let message = shell.say(
                "This form is not from your session. Load the page again.",
                "Este formulario no es de tu sesión. Vuelve a cargar la página.",
            );
            return Err(shell.refusal(StatusCode::FORBIDDEN, message.into()).into_response());
        }
        Ok(posted)
    }
}

impl Posted {
    pub fn all(&self, name: &str) -> impl Iterator<Item = &str> {
        self.fields.iter().filter(move |(key, _)| key == name).map(|(_, value)| value.as_str())
    }

    /// `None` if it is missing or blank.
    pub fn field(&self, name: &str) -> Option<&str> {
        self.all(name).next().filter(|value| !value.trim().is_empty())
    }
}

/// Browsers say where a request comes from. One that does not is old, or no browser, and the form's key still decides.
pub fn is_cross_site(headers: &HeaderMap) -> bool {
    let value = |name| headers.get(name).and_then(|value| value.to_str().ok());
    match (value("sec-fetch-site"), value("origin")) {
        (Some(from), _) => !matches!(from, "same-origin" | "none"),
        (None, Some(origin)) => origin.split_once("://").map(|(_, host)| host) != value("host"),
        (None, None) => false,
    }
}

async fn person(site: &Site, secret: &str) -> anyhow::Result<Option<Person>> {
    let mut conn = site.conn().await?;
    let person = tokens::person(&mut conn, secret, site.clock.now()).await;
    conn.return_to_pool().await;
    person
}

#[derive(Template)]
#[template(path = "sign_in.html")]
struct SignIn<'a> {
    shell: &'a Shell,
    next: &'a str,
    failed: bool,
}

#[derive(Deserialize)]
pub struct Entry {
    #[serde(default)]
    token: String,
    #[serde(default)]
    next: String,
}

impl Entry {
    /// Only an article's page, so that a crafted link cannot send somebody elsewhere.
    fn next(&self) -> &str {
        let is_plain = self.next.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"/-_%.".contains(&byte));
        if is_plain && self.next.starts_with("/articles/") { &self.next } else { "/" }
    }
}

pub async fn sign_in_page(State(site): State<Site>, Query(entry): Query<Entry>) -> Response {
    page(&SignIn { shell: &Shell::anonymous(&site), next: entry.next(), failed: false })
}

pub async fn sign_in(
    State(site): State<Site>,
    headers: HeaderMap,
    Form(entry): Form<Entry>,
) -> Result<Response, Problem> {
    let (shell, secret) = (Shell::anonymous(&site), entry.token.trim());
    let found = person(&site, secret)
        .await
        .map_err(|error| shell.problem(error.context("cannot check who you are")).without_causes())?;
    if found.is_none() {
        return Ok((StatusCode::UNAUTHORIZED, page(&SignIn { shell: &shell, next: entry.next(), failed: true }))
            .into_response());
    }
    // A proxy in front may have taken the TLS off, but the browser's own `Origin` still says.
    let is_https = headers.get(header::ORIGIN).is_some_and(|origin| origin.as_bytes().starts_with(b"https:"));
    let cookie = cookie(secret, DAYS_SIGNED_IN) + if is_https { "; Secure" } else { "" };
    Ok(([(header::SET_COOKIE, cookie)], Redirect::to(entry.next())).into_response())
}

pub async fn sign_out(_: Posted) -> Response {
    ([(header::SET_COOKIE, cookie("", 0))], Redirect::to("/sign-in")).into_response()
}

/// `Lax`, since a link in a message must open signed in.
fn cookie(secret: &str, days: u32) -> String {
    format!("{COOKIE}={secret}; Path=/; HttpOnly; SameSite=Lax; Max-Age={}", days * 86_400)
}
