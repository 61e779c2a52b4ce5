//! A person at the desk, as far as HTTP can tell.

use copydesk::domain::grant::Right;
use copydesk::pipeline::tokens::{self, Issued, Kind, Terms};
use copydesk::server::{self, gateway::Gateway};
use reqwest::{RequestBuilder, StatusCode};
use scraper::{Html, Selector};

use super::Desk;

pub struct Browser {
    pub url: String,
    pub cookie: String,
    client: reqwest::Client,
}

#[derive(Debug)]
pub struct Shown {
    pub status: StatusCode,
    pub headers: reqwest::header::HeaderMap,
    pub html: String,
}

pub type Fields = Vec<(String, String)>;

impl Desk {
    /// A token for `editor`, for the folder.
    pub async fn person_token(&self, rights: &[Right]) -> Issued {
        let grants = rights.iter().map(ToString::to_string).collect();
        let terms = Terms { grants, destinations: vec!["folder".into()], ..Terms::new(Kind::Person, "editor") };
        tokens::create(&self.site().await, &terms, "operator").await.unwrap()
    }

    /// Serves what `copydesk serve` does, and returns the URL.
    pub async fn serve(&self) -> String {
        super::web::serve(server::routes(&Gateway::new(&self.site().await, None, &|_| None).unwrap())).await
    }
}

impl Browser {
    pub async fn signed_out(desk: &Desk) -> Self {
        let client =
            copydesk::http::client_builder().no_proxy().redirect(reqwest::redirect::Policy::none()).build().unwrap();
        Self { url: desk.serve().await, cookie: String::new(), client }
    }

    /// Signed in with every right.
    pub async fn at(desk: &Desk) -> Self {
        let mut browser = Self::signed_out(desk).await;
        browser.sign_in(&desk.person_token(&Right::OF_PEOPLE).await.secret).await;
        browser
    }

    pub async fn sign_in(&mut self, token: &str) -> Shown {
        let shown = self.post("/sign-in", &[("token".into(), token.into())]).await;
        let cookie = shown.headers.get("set-cookie").and_then(|cookie| cookie.to_str().unwrap().split(';').next());
        self.cookie = cookie.unwrap_or_default().to_owned();
        shown
    }

    pub async fn get(&self, path: &str) -> Shown {
        self.send(self.client.get(format!("{}{path}", self.url))).await
    }

    pub async fn post(&self, path: &str, fields: &[(String, String)]) -> Shown {
        self.post_with(path, fields, ("origin", &self.url)).await
    }

    pub async fn post_with(&self, path: &str, fields: &[(String, String)], (name, value): (&str, &str)) -> Shown {
        let form = form_urlencoded::Serializer::new(String::new()).extend_pairs(fields).finish();
        let request =
            self.client.post(format!("{}{path}", self.url)).header("content-type", "application/x-www-form-urlencoded");
        self.send(request.header(name, value).body(form)).await
    }

    /// Opens `page` and sends its form for `action`, with `typed` added.
    pub async fn submit(&self, page: &str, action: &str, typed: &[(&str, &str)]) -> Shown {
        self.post(action, &self.get(page).await.form(action, typed)).await
    }

    async fn send(&self, request: RequestBuilder) -> Shown {
        let response = request.header("cookie", &self.cookie).send().await.unwrap();
        Shown { status: response.status(), headers: response.headers().clone(), html: response.text().await.unwrap() }
    }
}

impl Shown {
    /// The text of each element that `selector` finds.
    pub fn texts(&self, selector: &str) -> Vec<String> {
        Html::parse_document(&self.html)
            .select(&Selector::parse(selector).unwrap())
            .map(|element| element.text().collect())
            .collect()
    }

    pub fn attributes(&self, selector: &str, name: &str) -> Vec<String> {
        let (document, selector) = (Html::parse_document(&self.html), Selector::parse(selector).unwrap());
        document.select(&selector).map(|element| element.attr(name).unwrap().to_owned()).collect()
    }

    /// The hidden fields of the form for `action`, and then `typed`.
    #[track_caller]
    pub fn form(&self, action: &str, typed: &[(&str, &str)]) -> Fields {
        let hidden = format!("form[action='{action}'] input[type=hidden]");
        let fields: Fields =
            self.attributes(&hidden, "name").into_iter().zip(self.attributes(&hidden, "value")).collect();
        assert!(!fields.is_empty(), "no form for {action} in {}", self.html);
        fields.into_iter().chain(typed.iter().map(|(name, value)| ((*name).into(), (*value).into()))).collect()
    }

    #[track_caller]
    pub fn is(self, status: StatusCode) -> Self {
        assert_eq!(self.status, status, "{:?}", self.texts("main"));
        self
    }
}
