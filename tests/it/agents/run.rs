//! `copydesk run`, with a shell script for an agent.

use copydesk::domain::finding::Check;
use copydesk::domain::lifecycle::State;
use copydesk::pipeline::runs::{self, Outcome, TaskHealth};
use copydesk::pipeline::tokens;
use rustix::process::Signal;
use serde_json::{Value, json};

use super::Sleeper;
use super::provider::Reply;
use super::studio::{KEY, MODEL, Studio, signal};
use crate::authorship::sample::{PARAGRAPHS, article};
use crate::authorship::wire::Answer;
use crate::harness::{self, Ran, eventually};

/// `ask [MODEL]` makes a call, and `save NAME` writes the script's argument as a draft.
const AGENT: &str = r#"
    text=$1
    ask() { curl -s "$OPENAI_BASE_URL/chat/completions" -H "Authorization: Bearer $OPENAI_API_KEY" -d "{\"model\": \"${1:-big-model}\"}"; }
    save() { printf %s "$text" > "$COPYDESK_DRAFTS/${1:-biblioteca}.md"; }
"#;

async fn run_with(studio: &Studio, script: &str, text: &str) -> (Value, Ran) {
    studio.run(&["sh", "-c", &format!("{AGENT}{script}"), "agent", text]).await
}

async fn run(studio: &Studio, script: &str) -> Value {
    run_with(studio, script, &article()).await.0
}

async fn writing(settings: &str) -> Studio {
    Studio::open(settings, [Reply::text(MODEL, &article())]).await
}

async fn state_after_the_night(studio: &Studio) -> State {
    studio.desk.nightly().await;
    studio.desk.state("biblioteca").await
}

async fn health(studio: &Studio) -> TaskHealth {
    runs::health(&studio.desk.site().await).await.unwrap().remove(0)
}

async fn assert_waits_for_a_person(studio: &Studio) {
    assert_eq!(state_after_the_night(studio).await, State::Verified);
    let held_by = sqlx::query_scalar::<_, String>("SELECT check_name FROM holds");
    assert_eq!(held_by.fetch_one(&mut studio.desk.sql().await).await.unwrap(), Check::Approval.to_string());
}

#[tokio::test]
async fn an_honest_run_is_ok_and_show_names_its_author() {
    let studio = writing("[prices.big-model]\ninput = 100\noutput = 1000").await;
    let (report, ran) = run_with(&studio, "ask; save", &article()).await;
    ran.exits(0);
    let figures = ["outcome", "drafts", "calls", "tokens", "usd"].map(|field| report[field].clone());
    assert_eq!(figures, [json!("ok"), json!(1), json!(1), json!(30), json!(0.021)]);
    assert_eq!(state_after_the_night(&studio).await, State::Published);
    studio.desk.run(&["show", "biblioteca"]).await.says(MODEL).says("100%");
}

#[tokio::test]
async fn a_fallbacks_article_is_quarantined_whatever_the_agent_and_the_draft_say() {
    let claiming = article().replacen("lang:", "model: big-model\nlang:", 1);
    let studio = Studio::open("", [Reply::text("cheap-model", &claiming)]).await;
    let (report, ran) = run_with(&studio, "ask; save; echo ok", &claiming).await;
    ran.exits(1).says("cheap-model wrote 100% of the text");
    assert_eq!(report["outcome"], "degraded");
    assert_eq!(state_after_the_night(&studio).await, State::Quarantined);
}

#[tokio::test]
async fn nine_calls_to_the_expected_model_do_not_excuse_an_article_by_another() {
    let research = std::iter::repeat_n(Reply::text(MODEL, "Conviene buscar primero el horario actual."), 9);
    let studio = Studio::open("", research.chain([Reply::text("cheap-model", &article())])).await;
    let report = run(&studio, "for n in 1 2 3 4 5 6 7 8 9; do ask; done; ask cheap-model; save").await;
    assert_eq!((&report["outcome"], &report["calls"]), (&json!("degraded"), &json!(10)));
    assert_eq!(state_after_the_night(&studio).await, State::Quarantined);
}

#[tokio::test]
async fn another_models_summary_of_a_chore_changes_nothing() {
    let summary = Reply::text("cheap-model", "Resumen: la biblioteca municipal abrirá los domingos, dice la nota.");
    let studio = Studio::open("", [summary.clone(), Reply::text(MODEL, &article()), summary]).await;
    assert_eq!(run(&studio, "ask cheap-model; ask; save; ask cheap-model").await["outcome"], "ok");
    assert_eq!(state_after_the_night(&studio).await, State::Published);
}

#[tokio::test]
async fn a_dated_name_passes_and_a_longer_one_does_not() {
    for (model, state) in [("pluma-2-2026-05-01", State::Published), ("pluma-2-mini", State::Quarantined)] {
        let studio = Studio::open("tasks.daily.models = ['pluma-2']", [Reply::text(model, &article())]).await;
        run(&studio, "ask pluma-2; save").await;
        assert_eq!(state_after_the_night(&studio).await, state);
    }
}

#[tokio::test]
async fn a_fallback_that_wrote_none_of_the_article_degrades_the_run_but_not_the_article() {
    let studio = Studio::open("", [Reply::text("cheap-model", "Un momento."), Reply::text(MODEL, &article())]).await;
    let report = run(&studio, "ask; ask; save").await;
    assert_eq!(report["detail"], "cheap-model answered a call for big-model");
    assert_eq!(state_after_the_night(&studio).await, State::Published);
}

#[tokio::test]
async fn text_that_did_not_come_through_the_gateway_is_quarantined() {
    let studio = writing("").await;
    assert_eq!(run(&studio, "save").await["outcome"], "degraded");
    assert_eq!(state_after_the_night(&studio).await, State::Quarantined);
}

#[tokio::test]
async fn an_agent_that_leaves_no_draft_produced_nothing_and_the_last_success_stays() {
    let studio = writing("tasks.daily.expected_every = '2d'").await;
    run(&studio, "ask; save").await;
    let before = health(&studio).await;
    assert!(before.last_success.is_some() && !before.is_quiet);
    for script in ["ask", "save", "text='no title'; save broken"] {
        assert_eq!(run(&studio, script).await["outcome"], "produced_nothing", "{script}");
    }
    studio.desk.days_pass(3);
    let after = health(&studio).await;
    assert_eq!((after.last_success, after.is_quiet), (before.last_success, true));
}

#[tokio::test]
async fn with_the_quota_full_the_command_never_starts_and_that_is_no_error() {
    let studio = writing("quota.weekly_limit = 1").await;
    studio.desk.publish("harbour").await;
    let (report, ran) = run_with(&studio, "echo started; ask", "").await;
    assert!(!ran.exits(1).stderr.contains("started"));
    assert_eq!(report["outcome"], "refused");
    assert_eq!(health(&studio).await.last_run.unwrap().outcome, Some(Outcome::Refused));
}

#[tokio::test]
async fn new_articles_beyond_the_room_are_set_aside() {
    let studio = writing("quota.weekly_limit = 2\ntasks.daily.models = 'any'").await;
    let (report, _) = run_with(&studio, "save a; save b; save c", &harness::article("tides")).await;
    assert_eq!(report["detail"], "set aside for lack of room: 1");
    assert_eq!(studio.desk.slugs(State::Quarantined).await, ["c"]);
    assert!(!health(&studio).await.checks_the_model);
}

#[tokio::test]
async fn at_the_time_limit_the_whole_group_ends_and_the_drafts_wait_for_a_person() {
    let studio = writing("tasks.daily.time_limit = '5s'").await;
    let half = article().split(PARAGRAPHS[3]).next().unwrap().to_owned();
    let sleeper = Sleeper::new();
    let script = format!("trap 'save; exit' TERM; ask; (trap '' TERM; sleep {}) & wait", sleeper.0);
    let watch = eventually("it sleeps", async || sleeper.is_running());
    let ((report, _), ()) = tokio::join!(run_with(&studio, &script, &half), watch);
    assert_eq!(report["outcome"], "timed_out");
    assert!(!sleeper.is_running());
    assert_waits_for_a_person(&studio).await;
    studio.desk.run(&["approve", "biblioteca"]).await.exits(0);
    assert_eq!(state_after_the_night(&studio).await, State::Published);
}

#[tokio::test]
async fn a_runaway_is_cut_off_at_its_cap_and_the_next_run_starts_afresh() {
    let studio = writing("tasks.daily.per_run.calls = 3").await;
    let report = run(&studio, "ask; save; while true; do ask; sleep 0.1; done").await;
    assert_eq!(report["outcome"], "over_budget");
    assert_eq!(report["detail"], "3 of 3 calls are used (per_run.calls under [tasks.daily])");
    assert_eq!(studio.provider.seen().len(), 3);
    assert_waits_for_a_person(&studio).await;
    assert_eq!(run(&studio, "ask").await["calls"], 1);
}

#[tokio::test]
async fn an_answer_cut_short_to_fit_a_cap_makes_the_drafts_wait() {
    let cut = Reply::Answer(Answer { truncated: true, ..Answer::text(MODEL, &article()) });
    let studio = Studio::open("tasks.daily.per_run.tokens = 900", [cut]).await;
    assert_eq!(run(&studio, "ask; save").await["outcome"], "over_budget");
    assert_waits_for_a_person(&studio).await;
}

#[tokio::test]
async fn a_crashed_agents_drafts_wait_for_a_person() {
    let studio = writing("").await;
    let report = run(&studio, "ask; save; exit 9").await;
    assert_eq!(
        (&report["outcome"], &report["detail"]),
        (&json!("crashed"), &json!("the command ended with exit status: 9"))
    );
    assert_waits_for_a_person(&studio).await;
}

#[tokio::test]
async fn when_copydesk_is_stopped_or_killed_the_agent_ends_and_no_draft_is_lost() {
    let bare = "tasks.daily = { sandbox = false, accept_risk = 'a test' }";
    for (how, settings) in [(Signal::TERM, ""), (Signal::KILL, ""), (Signal::TERM, bare), (Signal::KILL, bare)] {
        let (studio, sleeper) = (writing(settings).await, Sleeper::new());
        let script = format!("{AGENT} ask > /dev/null; save; sleep {} & wait", sleeper.0);
        let mut command = studio.command(&["run", "daily", "--", "sh", "-c", &script, "agent", &article()]);
        let mut supervisor = command.spawn().unwrap();
        eventually("it sleeps", async || sleeper.is_running()).await;
        let mut conn = studio.desk.sql().await;
        let settled = async || sqlx::query_scalar("SELECT settled FROM calls").fetch_one(&mut conn).await.unwrap();
        eventually("the call is on record", settled).await;
        assert_eq!(health(&studio).await.last_run.unwrap().outcome, None);

        signal(&supervisor, how);
        supervisor.wait().await.unwrap();
        eventually("the agent has ended", async || !sleeper.is_running()).await;
        let has_crashed = async || health(&studio).await.last_run.unwrap().outcome == Some(Outcome::Crashed);
        eventually("the run shows as crashed", has_crashed).await;
        run(&studio, "true").await;
        assert_waits_for_a_person(&studio).await;
    }
}

#[tokio::test]
async fn the_agent_gets_no_secret_and_its_token_dies_with_the_run() {
    let studio = writing("tasks.daily.env = ['TOPIC']").await;
    let mut command = studio.command(&["run", "daily", "--", "env"]);
    let ran = Ran::of(command.env("TOPIC", "libraries").env("DEVTO_KEY", "platform-key")).await.says("TOPIC=libraries");
    for secret in [KEY, "platform-key", "COPYDESK_DATABASE_URL"] {
        assert!(!format!("{ran:?}").contains(secret), "{secret}");
    }
    let variable = |name: &str| ran.stdout.lines().find_map(|line| line.strip_prefix(&format!("{name}="))).unwrap();
    let token = variable("OPENAI_API_KEY");
    assert_eq!(["ANTHROPIC_API_KEY", "GEMINI_API_KEY", "PROVIDER_KEY"].map(variable), [token; 3]);
    assert_eq!(variable("ANTHROPIC_BASE_URL"), format!("{}/anthropic", variable("COPYDESK_GATEWAY")));
    let now = studio.desk.site().await.clock.now();
    assert!(tokens::agent(&mut studio.desk.sql().await, token, now).await.unwrap().is_none());
}

#[tokio::test]
async fn faults_in_the_set_up_are_named_before_anything_starts() {
    let studio = writing("").await;
    studio.desk.run(&["run", "daily", "--", "true"]).await.exits(2).says("PROVIDER_KEY is not set");
    Ran::of(&mut studio.command(&["run", "weekly", "--", "true"])).await.exits(2).says("weekly");
    Ran::of(&mut studio.command(&["run", "daily", "--", "./absent"])).await.exits(2).says("cannot start ./absent");
    assert_eq!(health(&studio).await.last_run.unwrap().outcome, Some(Outcome::Crashed));
    for key in ["PROVIDER_KEY", "DEVTO_API_KEY"] {
        studio.desk.configure(&format!(
            "tasks.daily.env = ['{key}']\ndestinations = [{{ kind = 'devto', api_url = 'http://127.0.0.1:1' }}]"
        ));
        Ran::of(&mut studio.command(&["run", "daily", "--", "env"])).await.exits(2).says("holds a secret");
    }
}
