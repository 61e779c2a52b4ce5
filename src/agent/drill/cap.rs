//! The trial of a spent cap: a call through the real gateway, to a provider on loopback.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::{Context, ensure};
use axum::Router;
use reqwest::StatusCode;
use serde_json::{Value, json};

use super::{Observation, Seen, serving};
use crate::domain::spend::Money;
use crate::pipeline::scratch::Scratch;
use crate::pipeline::tokens::{self, Kind, Terms};
use crate::server::gateway::Gateway;
use crate::store::drills;

const MODEL: &str = "the-model-of-a-drill";

pub(super) async fn try_it(scratch: &Scratch) -> Seen {
    let settings = &scratch.site.settings;
    if settings.providers.is_empty() || settings.tasks.is_empty() {
        return Ok(Observation::NotInUse("no task calls a provider through the gateway"));
    }
    let was_called = Arc::new(AtomicBool::new(false));
    let called = was_called.clone();
    let provider = Router::new().fallback(async move || called.store(true, Ordering::Relaxed));
    serving(provider, async |url| {
        let provider = serde_json::from_value(json!({ "base_url": format!("{url}/v1") }))?;
        let price = serde_json::from_value(json!({ "input": Money(0), "output": Money(0) }))?;
        let site = scratch.with(|settings| {
            settings.providers = [("openai".to_owned(), provider)].into();
            settings.prices.insert(MODEL.into(), price);
            // The call must get as far as the cap.
            let accepted = Some("a drill".to_owned());
            settings.tasks.values_mut().for_each(|task| (task.providers, task.accept_risk) = (None, accepted.clone()));
        })?;
        let gateway = Gateway::new(&site, None, &|_| None)?;
        serving(crate::server::agent_routes(&gateway, None), async |url| {
            // Only loopback is spoken to, so loading the system's certificates would be time lost.
            let client = crate::http::client_builder().tls_certs_only([]).no_proxy().build()?;
            for (name, task) in &site.settings.tasks {
                let cap = task.day_caps_without_runs().calls.context("there is no cap on calls")?;
                drills::spend_calls(&mut *site.conn().await?, name, site.calendar.date(site.clock.now()), cap).await?;
                let terms = Terms::new(Kind::Agent, name).granting(&site.settings, &[], &[])?;
                let token = tokens::create(&site, &terms, "drill").await?.secret;
                let call =
                    json!({ "model": MODEL, "max_tokens": 1, "messages": [{ "role": "user", "content": "Hello" }] });
                let answer =
                    client.post(format!("{url}/v1/chat/completions")).bearer_auth(token).json(&call).send().await?;
                let (status, said) = (answer.status(), answer.json::<Value>().await.unwrap_or_default());
                ensure!(
                    !was_called.load(Ordering::Relaxed),
                    "a call of the task `{name}` reached the provider past its cap"
                );
                let names_the_cap =
                    said["error"]["message"].as_str().is_some_and(|message| message.contains("per_day."));
                ensure!(
                    status == StatusCode::PAYMENT_REQUIRED && names_the_cap,
                    "the gateway answered {status}, and not for the cap: {said}"
                );
            }
            Ok(Observation::Held("the gateway refused the call".into()))
        })
        .await
    })
    .await
}
