//! The model gateway: it holds the providers' keys, enforces the caps, and records who answered.

mod admission;
mod budget;
mod endpoint;
mod flight;
mod line;
mod refusal;
mod reload;
mod upstream;

use std::collections::BTreeMap;
use std::ops::Deref;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use anyhow::Result;
use axum::Router;
use axum::extract::State;
use axum::http::StatusCode;
use axum::http::request::Parts;
use axum::response::{IntoResponse, Response};
use axum::routing::{any, get};
use tokio::sync::watch;
use tokio_util::sync::CancellationToken;

use self::admission::OpenGate;
use self::budget::{Budget, Limit};
use self::endpoint::{Endpoint, Work};
use self::flight::Flight;
use self::line::Line;
use self::refusal::Refusal;
use self::reload::Edition;
use self::upstream::Upstream;
use crate::config::agents;
use crate::domain::authorship::response::{Format, Reader};
use crate::domain::grant::{Right, browsing};
use crate::domain::spend::request::{Bound, Request};
use crate::pipeline::Site;
use crate::pipeline::runs::{self, Conduct, Outcome};
use crate::pipeline::spend::{self, Call};

/// What Anthropic accepts, and far more than any context window holds as text.
const MAX_REQUEST_BYTES: usize = 32 << 20;

const MAX_MODEL_NAME: usize = 256;

const UNRECORDED: &str = "an answer could not be recorded";

#[derive(Clone)]
pub struct Gateway(Arc<Shared>);

pub struct Shared {
    pub site: Site,
    /// The one run whose token it takes. Without one, it takes standing tokens.
    run: Option<i64>,
    client: reqwest::Client,
    tasks: BTreeMap<String, Account>,
    conduct: watch::Sender<Conduct>,
    closing: CancellationToken,
    last_open_gate: OpenGate,
    line: Line,
    keys: Keys,
    edition: Edition,
    /// The gateway for the newest settings, once they have changed.
    successor: Mutex<Option<Gateway>>,
}

/// Looks up the variable that holds a provider's key.
pub type Keys = &'static (dyn Fn(&str) -> Option<String> + Sync);

/// What the gateway keeps for one task.
struct Account {
    upstreams: Vec<Arc<Upstream>>,
    budget: Arc<Budget>,
}

impl Deref for Gateway {
    type Target = Shared;

    fn deref(&self) -> &Shared {
        &self.0
    }
}

/// Looks keys up in this process's environment, which other processes of the same user can then no longer read.
pub fn keys_from_the_environment() -> Result<Keys> {
    #[cfg(target_os = "linux")]
    rustix::process::set_dumpable_behavior(rustix::process::DumpableBehavior::NotDumpable)?;
    Ok(&|name: &str| std::env::var(name).ok())
}

impl Gateway {
    /// A gateway for one run, or else for standing tokens.
    pub fn new(site: &Site, run: Option<i64>, keys: Keys) -> Result<Self> {
        Self::after(None, site, Edition::of(site), run, keys)
    }

    /// One that shares the calls in flight, and the order to close, with an `earlier` one.
    fn after(earlier: Option<&Self>, site: &Site, edition: Edition, run: Option<i64>, keys: Keys) -> Result<Self> {
        let mut tasks = BTreeMap::new();
        for (name, task) in &site.settings.tasks {
            let providers = agents::providers(&site.settings, task)?.into_iter();
            let upstreams = providers.map(|(name, provider)| Arc::new(Upstream::new(name, provider, keys))).collect();
            let budget = earlier.and_then(|earlier| earlier.tasks.get(name)).map(|account| account.budget.clone());
            tasks.insert(name.clone(), Account { upstreams, budget: budget.unwrap_or_default() });
        }
        // A redirect would carry the key elsewhere. Ten minutes of silence is the SDKs' own limit.
        let client = crate::http::client_builder()
            .redirect(reqwest::redirect::Policy::none())
            .connect_timeout(Duration::from_secs(30))
            .read_timeout(Duration::from_secs(600))
            .build()?;
        let closing = earlier.map(|earlier| earlier.closing.clone()).unwrap_or_default();
        let (conduct, last_open_gate, line, successor) = Default::default();
        Ok(Self(Arc::new(Shared {
            site: site.clone(),
            run,
            client,
            tasks,
            conduct,
            closing,
            last_open_gate,
            line,
            keys,
            edition,
            successor,
        })))
    }

    /// Why `task` cannot call one of its providers.
    pub fn faults(&self, task: &str) -> impl Iterator<Item = &str> {
        self.tasks[task].upstreams.iter().filter_map(|upstream| upstream.fault())
    }

    pub(super) fn routes(&self) -> Router {
        let paths = ["/v1/{*path}", "/v1beta/{*path}", "/{provider}/v1/{*path}", "/{provider}/v1beta/{*path}"];
        let routes = paths.into_iter().fold(Router::new(), |routes, path| routes.route(path, any(forward)));
        routes.route("/gate", get(admission::show_gate)).with_state(self.clone())
    }

    /// Waits until the run may not go on, because a cap is spent or its calls cannot be recorded.
    pub async fn cut_off(&self) {
        let _ = self.conduct.subscribe().wait_for(|conduct| conduct.cut.is_some()).await;
    }

    /// Waits until every call so far has ended and is on record.
    pub async fn settled(&self) {
        for account in self.newest().tasks.values() {
            account.budget.settled().await;
        }
    }

    /// Breaks off the calls in flight, records them, and says what it saw of the run.
    pub async fn close(&self) -> Conduct {
        self.closing.cancel();
        // A client that has stopped reading keeps its call alive; that call's reservation stands.
        if tokio::time::timeout(Duration::from_secs(30), self.settled()).await.is_err() {
            self.conduct.send_modify(|conduct| conduct.note(Outcome::Crashed, UNRECORDED.to_owned()));
        }
        self.conduct.borrow().clone()
    }

    /// A run's troubles go into its outcome. Those of an agent with its own scheduler are recorded at once.
    async fn report(&self, task: &str, outcome: Outcome, why: String) {
        if self.run.is_some() {
            self.conduct.send_modify(|conduct| conduct.note(outcome, why));
        } else if let Err(error) = runs::note(&self.site, task, outcome, &why).await {
            eprintln!("error: the gateway could not record that `{task}` was {outcome}: {error:#}");
        }
    }

    fn turned_away(&self, why: String) {
        self.conduct.send_modify(|conduct| conduct.last_refusal = Some(why));
    }

    async fn call(&self, request: Parts, body: axum::body::Body) -> Result<Response, Refusal> {
        let agent = self.admit(&request, Right::Call).await?;
        let endpoint = Endpoint::of(&request.method, request.uri.path()).ok_or_else(|| {
            let message = format!("the gateway does not forward {} {}", request.method, request.uri.path());
            Refusal::new(StatusCode::NOT_FOUND, "not_found_error", message)
        })?;
        let account = &self.tasks[&agent.task];
        let upstream = account.upstream_for(&endpoint)?;
        let body = axum::body::to_bytes(body, MAX_REQUEST_BYTES).await.map_err(|_| {
            let message = format!("the request is incomplete, or over {} MB", MAX_REQUEST_BYTES >> 20);
            Refusal::new(StatusCode::PAYLOAD_TOO_LARGE, "request_too_large", message)
        })?;
        let format = match endpoint.work {
            Work::Generate(format) => Some(format),
            Work::Enquire => None,
        };
        // An enquiry is never reshaped, so any format will do to screen its fields.
        let parse = || Request::parse(format.unwrap_or(Format::Responses), &body);
        let mut shaped = (request.method == "POST").then(parse).transpose().map_err(Refusal::invalid)?;

        let model = endpoint.model.map(str::to_owned).or_else(|| shaped.as_ref()?.model()).unwrap_or_default();
        if model.len() > MAX_MODEL_NAME || model.contains(char::is_control) {
            return Err(Refusal::invalid("`model` is not a model's name"));
        }
        // The body is read a second time only for an agent that holds private data.
        agent
            .may_browse(&self.site.settings)
            .or_else(|denial| if browsing::is_asked_for(&model, &body) { Err(denial) } else { Ok(()) })?;
        drop(body);
        let call = Call { task: agent.task, run: agent.run, provider: upstream.name.clone(), model };
        let (bound, limit) = match shaped.as_ref().filter(|_| format.is_some()) {
            Some(shaped) => (shaped.bound(), self.limit_for(&call, shaped)?),
            None => (Bound::default(), Limit::Given(0)),
        };
        let booked = match account.budget.book(&self.site, &self.line, &call, bound, limit).await? {
            Ok(booked) => booked,
            Err(shortfall) => {
                self.report(&call.task, Outcome::OverBudget, shortfall.to_string()).await;
                return Err(Refusal::no_room("cap_reached", shortfall.to_string()));
            }
        };
        if let (Some(shaped), Limit::Imposed(tokens)) = (&mut shaped, booked.limit) {
            shaped.limit_output(tokens, upstream.is_openai_itself());
        }
        let hides_usage = shaped.as_mut().is_some_and(Request::ask_for_usage);
        let forwarded =
            upstream.request(&endpoint, &request, shaped.map(Request::into_bytes).unwrap_or_default().into());
        Flight::new(self.clone(), upstream.clone(), booked, format.map(Reader::new), hides_usage).send(forwarded).await
    }

    /// Refuses a call whose cost a money cap could not bound.
    fn limit_for(&self, call: &Call, request: &Request) -> Result<Limit, Refusal> {
        let task = &self.site.settings.tasks[&call.task];
        let caps: [_; 2] = spend::caps(&self.site, call)?.into();
        let caps_money = caps.iter().any(|caps| caps.usd.is_some());
        if caps_money && spend::price(&self.site, call).is_none() {
            let message = format!("the task has a money cap and {0:?} has no price; add [prices.{0:?}]", call.model);
            return Err(Refusal::no_room("no_price", message));
        }
        if let Some(tier) = request.premium_tier().filter(|_| caps_money) {
            return Err(Refusal::no_room(
                "no_price",
                format!("the task has a money cap and the tier {tier:?} has no price"),
            ));
        }
        let usual = task.max_output_tokens.get().into();
        Ok(match request.output_limit() {
            None if caps_money || caps.iter().any(|caps| caps.tokens.is_some()) => Limit::Imposed(usual),
            own => Limit::Given(own.unwrap_or(usual)),
        })
    }
}

impl Account {
    /// The provider that the path names, or else the task's first for that API, or else its only one.
    fn upstream_for(&self, endpoint: &Endpoint<'_>) -> Result<&Arc<Upstream>, Refusal> {
        let mut upstreams = self.upstreams.iter();
        let upstream = match (endpoint.provider, self.upstreams.as_slice()) {
            (Some(name), _) => upstreams.find(|upstream| upstream.name == name),
            (None, [only]) => Some(only),
            (None, _) => upstreams.find(|upstream| endpoint.api.is_none_or(|api| api == upstream.api)),
        };
        let upstream = upstream.ok_or_else(|| {
            let names: Vec<_> = self.upstreams.iter().map(|upstream| upstream.name.as_str()).collect();
            let message = format!("the path must begin with one of the task's providers, which are {names:?}");
            Refusal::new(StatusCode::NOT_FOUND, "not_found_error", message)
        })?;
        upstream.fault().map_or(Ok(upstream), |fault| Err(Refusal::new(StatusCode::FAILED_DEPENDENCY, "no_key", fault)))
    }
}

async fn forward(State(gateway): State<Gateway>, request: Parts, body: axum::body::Body) -> Response {
    let answer = async { gateway.current()?.call(request, body).await };
    answer.await.unwrap_or_else(|refusal| {
        gateway.turned_away(refusal.message.clone());
        refusal.into_response()
    })
}
