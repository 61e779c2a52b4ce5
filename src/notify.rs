//! Sends messages to ntfy, Telegram or a webhook, and the heartbeat. Their URLs are secrets, so no error names one.

use std::time::Duration;

use anyhow::{Result, bail, ensure};
use reqwest::RequestBuilder;
use serde_json::{Value, json};
use url::Url;

use crate::config::notify::{NotifySettings, Secret, Telegram};
use crate::domain::message::Message;
use crate::domain::stop::Stop;

const TIME_LIMIT: Duration = Duration::from_secs(10);

#[derive(Clone, Copy, Debug, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum Channel<'a> {
    Ntfy(&'a Secret, Option<&'a Secret>),
    Telegram(&'a Telegram),
    Webhook(&'a Secret),
}

pub fn channels(settings: &NotifySettings) -> Vec<Channel<'_>> {
    let ntfy = settings.ntfy.as_ref().map(|topic| Channel::Ntfy(topic, settings.ntfy_token.as_ref()));
    [ntfy, settings.telegram.as_ref().map(Channel::Telegram), settings.webhook.as_ref().map(Channel::Webhook)]
        .into_iter()
        .flatten()
        .collect()
}

/// One message as one service takes it.
struct Post {
    url: Url,
    bearer: Option<String>,
    json: Value,
}

impl Channel<'_> {
    pub fn name(self) -> &'static str {
        self.into()
    }

    /// What is wrong with its settings, if anything. It uses no network.
    pub fn fault(self) -> Option<Stop> {
        self.post(&Message { title: String::new(), body: String::new(), path: String::new(), is_urgent: false }, None)
            .err()
    }

    pub async fn send(self, message: &Message, desk_url: Option<&Url>) -> Result<()> {
        let link = desk_url.map(|desk| format!("{}/{}", desk.as_str().trim_end_matches('/'), message.path));
        let Post { url, bearer, json } = self.post(message, link)?;
        let request = client()?.post(url).json(&json);
        answer(bearer.into_iter().fold(request, RequestBuilder::bearer_auth)).await.map(drop)
    }

    fn post(self, Message { title, body, is_urgent, .. }: &Message, link: Option<String>) -> Result<Post, Stop> {
        let text =
            [Some(title), Some(body), link.as_ref()].into_iter().flatten().cloned().collect::<Vec<_>>().join("\n");
        Ok(match self {
            // As JSON, to the server's root: a header could not hold a title that is not ASCII.
            Self::Ntfy(topic_url, token) => {
                let mut url = topic_url.url()?;
                let path = url.path().trim_end_matches('/').to_owned();
                let (root, topic) =
                    path.rsplit_once('/').ok_or_else(|| Stop::Usage("its URL names no topic".into()))?;
                url.set_path(&format!("{root}/"));
                let json = json!({ "topic": topic, "title": title, "message": body, "click": link, "priority": if *is_urgent { 3 } else { 2 } });
                Post { url, bearer: token.map(Secret::reveal).transpose()?, json }
            }
            // With no `parse_mode`, nothing in the text is markup.
            Self::Telegram(Telegram { token, chat_id, api_url }) => {
                let mut url = api_url.clone();
                url.set_path(&format!("/bot{}/sendMessage", token.reveal()?.trim()));
                Post {
                    url,
                    bearer: None,
                    json: json!({ "chat_id": chat_id, "text": text, "link_preview_options": { "is_disabled": true } }),
                }
            }
            // Slack and its kin read `text`, where `<!channel>` would call everybody.
            Self::Webhook(url) => {
                let json = json!({ "title": title, "body": body, "link": link, "urgent": is_urgent, "text": htmlize::escape_text(&text) });
                Post { url: url.url()?, bearer: None, json }
            }
        })
    }
}

pub async fn heartbeat(monitor: &Secret) -> Result<()> {
    let said = answer(client()?.get(monitor.url()?)).await?;
    // Healthchecks says `OK (not found)` or `OK (rate limited)`, with a 200, of a ping that it did not record.
    ensure!(!said.starts_with("OK ("), "the monitor answered `{said:.40}`");
    Ok(())
}

fn client() -> Result<reqwest::Client> {
    // A redirect turns a POST into a GET, which would succeed and deliver nothing.
    Ok(crate::http::client_builder().timeout(TIME_LIMIT).redirect(reqwest::redirect::Policy::none()).build()?)
}

async fn answer(request: RequestBuilder) -> Result<String> {
    let mut response = request.send().await.map_err(reqwest::Error::without_url)?;
    if !response.status().is_success() {
        bail!("it answered {}", response.status());
    }
    Ok(String::from_utf8_lossy(&response.chunk().await.map_err(reqwest::Error::without_url)?.unwrap_or_default())
        .into_owned())
}
