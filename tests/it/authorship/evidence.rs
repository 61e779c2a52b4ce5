//! Evidence of authorship through the pipeline: what is submitted, inherited and forgotten.

use copydesk::domain::authorship::Kind;
use copydesk::domain::authorship::response::{Format, Response};
use copydesk::domain::finding::Verdict;
use copydesk::domain::lifecycle::State;
use copydesk::pipeline::authorship::{self, Evidence};
use copydesk::pipeline::spend::{self, Call};
use copydesk::pipeline::submit::Submission;

use super::sample::{PARAGRAPHS, TITLE, article, article_with, body};
use super::wire::Answer;
use crate::harness::Desk;

const SLUG: &str = "biblioteca";
const ADDITION: &str =
    "Los vecinos podrán enviar sus sugerencias al buzón que se instalará junto a la entrada principal.";

fn response(model: &str, text: &str) -> Response {
    Response::from_file(Answer::text(model, text).body(Format::Chat).to_string().as_bytes()).unwrap().remove(0)
}

fn responses(model: &str, text: &str) -> Evidence {
    Evidence::Responses(vec![response(model, text)])
}

fn extended() -> String {
    article_with(TITLE, &format!("{}\n\n{ADDITION}", body()))
}

async fn submit(desk: &Desk, text: &str, evidence: Evidence) {
    let task = (!matches!(evidence, Evidence::Human(_))).then_some("daily");
    desk.submit_as(Submission::new("operator", task, &evidence), &[(SLUG, text)]).await;
}

/// Records an answer as the gateway would.
async fn through_the_gateway(desk: &Desk, model: &str, text: &str) {
    let site = desk.site().await;
    let call = Call { task: "daily".into(), run: None, provider: "openai".into(), model: model.into() };
    let booking = spend::reserve(&site, &mut desk.sql().await, &call, Default::default()).await.unwrap().unwrap();
    spend::settle(&site, &booking, &spend::Answer { response: response(model, text), ..Default::default() })
        .await
        .unwrap();
}

async fn verdict(desk: &Desk) -> Verdict {
    let (site, revision) = (desk.site().await, desk.standing(SLUG).await.revision);
    authorship::judge_stored(&mut desk.sql().await, &site.settings, &[revision]).await.unwrap()[0].verdict()
}

/// Each author of the newest revision, with a whole percentage.
async fn authors(desk: &Desk) -> Vec<(String, Kind, u8)> {
    let shares = authorship::shares(&mut desk.sql().await, desk.standing(SLUG).await.revision).await.unwrap();
    shares.into_iter().map(|share| (share.author, share.kind, (share.share * 100.0).round() as u8)).collect()
}

#[tokio::test]
async fn a_draft_with_no_record_is_held_until_the_same_bytes_come_with_one() {
    let desk = Desk::open().await;
    submit(&desk, &article(), Evidence::None).await;
    assert_eq!(verdict(&desk).await, Verdict::Hold);
    desk.write("response.sse", Answer::text("big-model", &article()).events(Format::Messages).concat());
    desk.run(&["submit", "drafts/biblioteca.md", "--task", "daily", "--response", "response.sse"]).await.exits(0);
    desk.nightly().await;
    assert_eq!(desk.state(SLUG).await, State::Published);
    assert_eq!(authors(&desk).await, [("big-model".into(), Kind::Recorded, 100)]);
}

#[tokio::test]
async fn the_operators_word_is_recorded_as_such_and_can_be_corrected() {
    let desk = Desk::open().await;
    for (model, expected) in [("big-modle", Verdict::Fail), ("big-model", Verdict::Pass)] {
        submit(&desk, &article(), Evidence::Model(model.into())).await;
        assert_eq!(verdict(&desk).await, expected);
        assert_eq!(authors(&desk).await, [(model.into(), Kind::Stated, 100)]);
    }
}

#[tokio::test]
async fn nothing_said_later_launders_what_a_record_shows() {
    for text in [article(), extended()] {
        for later in
            [Evidence::Model("big-model".into()), Evidence::Human("editor".into()), responses("big-model", &text)]
        {
            let desk = Desk::open().await;
            submit(&desk, &article(), responses("cheap-model", &article())).await;
            submit(&desk, &text, later.clone()).await;
            assert_eq!(verdict(&desk).await, Verdict::Fail, "{later:?}");
        }
    }
}

#[tokio::test]
async fn the_gateways_record_outranks_the_operators_word() {
    let desk = Desk::open().await;
    through_the_gateway(&desk, "cheap-model", PARAGRAPHS[2]).await;
    submit(&desk, &article(), Evidence::Model("big-model".into())).await;
    assert_eq!(verdict(&desk).await, Verdict::Fail);
}

#[tokio::test]
async fn a_response_from_after_the_submission_proves_nothing() {
    let desk = Desk::open().await;
    submit(&desk, &article(), Evidence::None).await;
    through_the_gateway(&desk, "big-model", &article()).await;
    assert_eq!(verdict(&desk).await, Verdict::Hold);
}

#[tokio::test]
async fn saved_responses_count_in_the_order_in_which_they_were_given() {
    let desk = Desk::open().await;
    let earlier = Response { created: Some(1), ..response("cheap-model", &article()) };
    submit(&desk, &article(), Evidence::Responses(vec![response("big-model", &article()), earlier])).await;
    assert_eq!(verdict(&desk).await, Verdict::Fail);
}

#[tokio::test]
async fn a_person_is_credited_with_their_edits_and_can_replace_a_fallbacks_paragraph() {
    let desk = Desk::open().await;
    let mixed = vec![response("cheap-model", PARAGRAPHS[5]), response("big-model", &article())];
    submit(&desk, &article(), Evidence::Responses(mixed)).await;
    assert_eq!(verdict(&desk).await, Verdict::Fail);

    submit(&desk, &article().replace(PARAGRAPHS[5], ADDITION), Evidence::Human("editor".into())).await;
    assert_eq!(verdict(&desk).await, Verdict::Pass);
    assert_eq!(authors(&desk).await, [("big-model".into(), Kind::Recorded, 92), ("editor".into(), Kind::Person, 8)]);
}

#[tokio::test]
async fn a_person_who_edits_an_unrecorded_draft_does_not_vouch_for_the_rest() {
    let desk = Desk::open().await;
    submit(&desk, &article(), Evidence::None).await;
    submit(&desk, &extended(), Evidence::Human("editor".into())).await;
    assert_eq!(verdict(&desk).await, Verdict::Hold);
}

#[tokio::test]
async fn a_correction_is_not_faulted_for_live_text_by_a_model_since_retired() {
    let desk = Desk::with("tasks.daily.corrections = true").await;
    submit(&desk, &article(), responses("big-model", &article())).await;
    desk.nightly().await;
    desk.configure("tasks.daily.models = ['new-model']");
    submit(&desk, &extended(), responses("new-model", &extended())).await;
    assert_eq!(verdict(&desk).await, Verdict::Pass);
    assert_eq!(
        authors(&desk).await,
        [("big-model".into(), Kind::Recorded, 93), ("new-model".into(), Kind::Recorded, 7)]
    );
}

#[tokio::test]
async fn a_task_that_the_settings_no_longer_have_holds() {
    let desk = Desk::open().await;
    submit(&desk, &article(), Evidence::Model("big-model".into())).await;
    desk.write("copydesk.toml", desk.read("copydesk.toml").replace("tasks.daily", "tasks.weekly"));
    desk.configure("");
    assert_eq!(verdict(&desk).await, Verdict::Hold);
}

#[tokio::test]
async fn fingerprints_are_kept_until_judged_and_the_attribution_outlives_them() {
    let desk = Desk::open().await;
    through_the_gateway(&desk, "cheap-model", PARAGRAPHS[2]).await;
    submit(&desk, &article(), responses("big-model", &article())).await;
    let prune = async || authorship::prune(&mut desk.sql().await, desk.site().await.clock.now()).await.unwrap();
    desk.days_pass(40);
    assert_eq!((prune().await, verdict(&desk).await), (0, Verdict::Fail));

    through_the_gateway(&desk, "big-model", ADDITION).await;
    assert_eq!(prune().await, 2);
    submit(&desk, &article(), Evidence::Model("big-model".into())).await;
    assert_eq!(verdict(&desk).await, Verdict::Fail);
}
