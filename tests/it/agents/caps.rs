//! Caps on calls, tokens and money.

use copydesk::domain::spend::Money;
use copydesk::pipeline::spend::{self, Spend};
use futures::future::join_all;
use serde_json::{Value, json};

use super::CHAT;
use super::provider::Reply;
use super::studio::{MODEL, Served, Studio};
use crate::authorship::wire::Answer;

/// A call that uses its 1,000 tokens of output costs one cent.
const PRICE: &str = "[prices.big-model]\ninput = 0\noutput = 10";

fn request() -> Value {
    json!({ "model": MODEL, "max_tokens": 1000 })
}

fn using(usage: Option<(u64, u64)>) -> Reply {
    Reply::Answer(Answer { usage, ..Answer::text(MODEL, "hola") })
}

async fn capped(cap: &str, reply: Reply) -> Studio {
    Studio::open(&format!("tasks.daily.per_day = {{ {cap} }}\n{PRICE}"), [reply]).await
}

/// Makes fifty calls at once, spread over `gateways`, and says how many were answered.
async fn flood(gateways: &[Served]) -> usize {
    let request = request();
    let responses = join_all(gateways.iter().cycle().take(50).map(|served| served.post(CHAT, &request))).await;
    let refused: Vec<_> = responses.iter().filter(|response| response.status() != 200).collect();
    assert!(refused.iter().all(|response| response.status() == 402 && response.headers()["x-should-retry"] == "false"));
    50 - refused.len()
}

async fn spent(studio: &Studio, gateways: impl IntoIterator<Item = Served>) -> Spend {
    join_all(gateways.into_iter().map(Served::stop)).await;
    spend::per_day(&studio.desk.site().await, 1).await.unwrap().pop().map(|day| day.spend).unwrap_or_default()
}

#[tokio::test]
async fn fifty_parallel_calls_through_two_gateways_cannot_pass_a_cap() {
    for cap in ["calls = 7", "tokens = 7900", "usd = 0.07"] {
        let studio = capped(cap, using(Some((10, 1000)))).await;
        let gateways = [studio.serve().await, studio.serve().await];
        assert_eq!((flood(&gateways).await, studio.provider.seen().len()), (7, 7), "{cap}");
        let spent = spent(&studio, gateways).await;
        assert_eq!((spent.calls, spent.tokens, spent.usd), (7, 7070, Money(70_000)), "{cap}");
    }
}

#[tokio::test]
async fn calls_that_use_less_than_they_reserve_make_room_for_those_that_wait() {
    let studio = capped("usd = 0.07", using(Some((10, 20)))).await;
    let gateways = [studio.serve().await];
    assert_eq!(flood(&gateways).await, 50);
    assert_eq!(spent(&studio, gateways).await.usd, Money(10_000));
}

#[tokio::test]
async fn missing_usage_is_not_zero() {
    for usage in [None, Some((0, 0))] {
        let studio = capped("usd = 0.03", using(usage)).await;
        assert_eq!(flood(&[studio.serve().await]).await, 3);
    }
}

#[tokio::test]
async fn a_cap_of_zero_allows_nothing() {
    for cap in ["calls = 0", "tokens = 0", "usd = 0"] {
        let studio = capped(cap, using(None)).await;
        let response = studio.serve().await.post(CHAT, &request()).await;
        assert_eq!((response.status().as_u16(), studio.provider.seen().len()), (402, 0));
        let setting = format!("per_day.{} under [tasks.daily]", cap.trim_end_matches(" = 0"));
        assert!(response.text().await.unwrap().contains(&setting));
    }
}

#[tokio::test]
async fn a_cap_on_runs_holds_for_the_day_of_an_agent_that_has_none() {
    let studio = Studio::open(&format!("tasks.daily.per_run.usd = 0.03\n{PRICE}"), [using(None)]).await;
    assert_eq!(flood(&[studio.serve().await]).await, 3);
}

#[tokio::test]
async fn with_a_money_cap_what_has_no_price_is_refused() {
    let studio = capped("usd = 100", using(None)).await;
    let served = studio.serve().await;
    for (request, cause) in [
        (json!({ "model": "big-model-mini" }), "big-model-mini"),
        (json!({ "model": MODEL, "service_tier": "priority" }), "priority"),
    ] {
        let refusal: Value = served.post(CHAT, &request).await.json().await.unwrap();
        assert_eq!(refusal["error"]["code"], "no_price");
        assert!(refusal["error"]["message"].as_str().unwrap().contains(cause));
    }
    assert!(studio.provider.seen().is_empty());
}

#[tokio::test]
async fn a_call_with_no_limit_gets_one_that_the_cap_can_pay_for() {
    for (cap, limit) in [("usd = 0.02", json!(2000)), ("usd = 5", json!(16_384)), ("calls = 5", Value::Null)] {
        let studio = capped(cap, using(None)).await;
        studio.serve().await.post(CHAT, &json!({ "model": MODEL })).await.error_for_status().unwrap();
        assert_eq!(studio.provider.seen()[0].body["max_tokens"], limit, "{cap}");
    }
}

#[tokio::test]
async fn a_call_that_the_provider_turns_away_counts_but_costs_nothing() {
    for (status, cost) in [(429, Money(0)), (500, Money(10_000))] {
        let studio = capped("usd = 1", Reply::Raw(status, "application/json", "{}".into())).await;
        let served = studio.serve().await;
        assert_eq!(served.post(CHAT, &request()).await.status(), status);
        let spent = spent(&studio, [served]).await;
        assert_eq!((spent.calls, spent.usd), (1, cost));
    }
}

#[tokio::test]
async fn a_days_cap_opens_again_at_the_sites_midnight() {
    let studio = capped("calls = 1", using(None)).await;
    let call = spend::Call { task: "daily".into(), run: None, provider: "openai".into(), model: MODEL.into() };
    for (time, fits) in [("00:00:00", true), ("23:59:59", false)] {
        for day in ["2027-03-01", "2027-03-02"] {
            studio.desk.at(&format!("{day}T{time}+01:00"));
            let booked =
                spend::reserve(&studio.desk.site().await, &mut studio.desk.sql().await, &call, Default::default())
                    .await
                    .unwrap();
            assert_eq!(booked.is_ok(), fits, "{day} {time}");
        }
    }
}
