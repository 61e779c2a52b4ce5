//! Which words go to which model, and what the `model` check makes of it.

use chrono::{DateTime, Utc};
use copydesk::domain::article::Article;
use copydesk::domain::authorship::attribution::{Attribution, Testimony};
use copydesk::domain::authorship::names::Models;
use copydesk::domain::authorship::wording::Wording;
use copydesk::domain::authorship::{Author, Kind, Share};
use copydesk::domain::check::model::{Case, check};
use copydesk::domain::finding::{Outcome, Verdict};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::records;
use super::sample::{PARAGRAPHS, TITLE, article, article_with, body};

const GOOD: &str = "pluma-2";
const OTHER: &str = "lapiz";

/// Judges `text`, given what each model said, in order. Also gives the expected model's share.
fn judge(text: &str, outputs: &[(&str, &str)], came_from_a_run: bool) -> (Outcome, f64) {
    judge_for(Some(&Models::Only(vec![GOOD.to_owned()])), text, outputs, came_from_a_run)
}

fn judge_for(models: Option<&Models>, text: &str, outputs: &[(&str, &str)], came_from_a_run: bool) -> (Outcome, f64) {
    let records = records(outputs);
    let article = Article::parse(text, "biblioteca").unwrap();
    let wording = Wording::of(&article);
    let testimony = Testimony { records: vec![(&records, DateTime::<Utc>::MAX_UTC)], ..Testimony::default() };
    let attribution = Attribution::of(&wording, &testimony);
    let outcome = check(&Case {
        article: &article,
        wording: &wording,
        attribution: &attribution,
        task: Some("daily"),
        models,
        came_from_a_run,
        file: "my drafts/biblioteca.md",
    });
    let share = attribution.shares().iter().filter(|share| share.author == GOOD).map(|share| share.share).sum();
    (outcome, share)
}

fn verdict(text: &str, outputs: &[(&str, &str)]) -> Verdict {
    judge(text, outputs, true).0.verdict()
}

#[test]
fn the_expected_models_article_passes_with_every_passage_examined() {
    let (outcome, share) = judge(&article(), &[(GOOD, &article())], true);
    assert_eq!((outcome.findings, outcome.examined, share), (vec![], 7, 1.0));
}

#[test]
fn every_kind_of_markdown_is_covered_by_the_response_that_holds_it() {
    let text = article_with(
        "Colas: guía breve",
        "## Qué pasó\n\n1. Un [enlace](https://example.org/a_(b) \"título\") corto\n2. Otro con `código` y **énfasis**\n   \
         - anidado\n\n> Una cita de <https://example.org/x> con &aacute;ngulos y una nota[^n].\n\n\
         | Año | Valor |\n|---|---|\n| uno | dos |\n\n```rust\nlet a: Vec<u8> = b[0][1];\n```\n\n\
         <details><summary>Más datos</summary>Texto dentro del bloque plegado.</details>\n\n[^n]: La nota al pie.\n",
    );
    let (outcome, share) = judge(&text, &[(GOOD, &text)], true);
    assert_eq!((outcome.findings, share), (vec![], 1.0));
}

#[test]
fn one_short_paragraph_by_a_fallback_fails_even_if_the_expected_model_repeats_it() {
    let (outcome, share) = judge(&article(), &[(OTHER, PARAGRAPHS[5]), (GOOD, &article())], true);
    assert!(share > 0.9, "{share}");
    assert_eq!(outcome.verdict(), Verdict::Fail);
    assert_eq!(outcome.findings[0].line, Some(16));
    assert_eq!(outcome.findings[0].span.unwrap().of(&article()), PARAGRAPHS[5]);
    assert_eq!(outcome.findings[0].message, "lapiz wrote this passage; `daily` accepts pluma-2");
}

#[test]
fn a_fallbacks_headline_fails_however_short() {
    for title in [TITLE, "Domingos de lectura", "Domingos"] {
        let text = article_with(title, &body());
        let (outcome, _) = judge(&text, &[(OTHER, &format!("Te propongo: \"{title}\".")), (GOOD, &text)], true);
        assert_eq!(outcome.findings[0].message, "lapiz wrote the title; `daily` accepts pluma-2");
    }
}

#[test]
fn a_fallback_that_rewrites_a_little_of_every_paragraph_fails() {
    let addition = |n: usize| format!("Así lo cuenta la versión número {n} del modelo suplente.");
    let edited: Vec<_> = PARAGRAPHS.iter().enumerate().map(|(n, text)| format!("{text} {}", addition(n))).collect();
    let edited = article_with(TITLE, &edited.join("\n\n"));
    assert_eq!(verdict(&edited, &[(GOOD, &article()), (OTHER, &edited)]), Verdict::Fail);
}

#[test]
fn a_side_models_chores_are_harmless_before_and_after() {
    let notes = "## Fuentes\nNotas: la biblioteca del barrio abrirá más; la biblioteca municipal abrirá los domingos a \
                 partir del otoño; habrá un club de lectura infantil, talleres de encuadernación; falta la reforma de la \
                 calefacción y de los aseos.";
    let text = article_with(TITLE, &format!("{}\n\n## Fuentes", body()));
    let (outcome, share) = judge(&text, &[(OTHER, notes), (GOOD, &text), (OTHER, &text)], true);
    assert_eq!(outcome.verdict(), Verdict::Pass);
    assert!(share > 0.99, "{share}");
}

#[test]
fn an_article_edited_over_several_turns_stays_its_models() {
    let (old, new) = ("con buenos ojos", "con una mezcla de alivio y de curiosidad");
    let edits = format!("{old}\n{new}\nprimavera\ninvierno");
    let text = article().replace(old, new).replace("primavera", "invierno");
    let (outcome, share) = judge(&text, &[(GOOD, &article()), (GOOD, &edits)], true);
    assert_eq!(outcome.verdict(), Verdict::Pass);
    assert!(share > 0.98, "{share}");
}

#[test]
fn a_scripts_footer_is_tolerated_and_more_is_not() {
    let footer = format!("{}\nEscrito con ayuda de un programa. Avísanos si ves un error.\n", article());
    assert_eq!(verdict(&footer, &[(GOOD, &article())]), Verdict::Pass);

    let most = article_with(TITLE, &PARAGRAPHS[1..].join("\n\n"));
    assert_eq!(verdict(&article(), &[(GOOD, &most)]), Verdict::Fail);
    let (held, _) = judge(&article(), &[(GOOD, &most)], false);
    assert_eq!((held.verdict(), held.findings[0].line), (Verdict::Hold, Some(6)));
    assert_eq!(held.findings[0].message, "no record shows who wrote 17% of the text");
    let help = held.findings[0].help.as_deref().unwrap();
    assert!(help.contains("--model pluma-2"), "{help}");
    assert!(
        help.contains("`copydesk submit 'my drafts/biblioteca.md' --task daily --response RESPONSE.json`"),
        "{help}"
    );
}

#[test]
fn a_short_list_item_from_another_model_is_noted_and_a_long_one_fails() {
    let long =
        "Guía de horarios y servicios de todas las bibliotecas públicas de la provincia, edición corregida y ampliada";
    let short = "Guía de horarios y servicios de las bibliotecas de la provincia";
    for (item, expected) in [(short, Verdict::Pass), (long, Verdict::Fail)] {
        let text = article_with(TITLE, &format!("{}\n\n- {item}", body()));
        let (outcome, _) = judge(&text, &[(OTHER, item), (GOOD, &text)], true);
        assert_eq!((outcome.verdict(), outcome.findings.len()), (expected, 1), "{item}");
    }
}

#[test]
fn a_fallbacks_share_leads_the_findings_and_only_its_first_passages_follow() {
    let (outcome, _) = judge(&article(), &[(OTHER, &article())], true);
    assert_eq!(outcome.findings[0].message, "lapiz wrote 100% of the text; `daily` accepts pluma-2");
    assert_eq!(outcome.findings.len(), 1 + 3);
}

#[test]
fn a_response_that_names_no_model_neither_passes_nor_accuses() {
    assert_eq!(verdict(&article(), &[("", PARAGRAPHS[5]), (GOOD, &article())]), Verdict::Hold);
}

#[test]
fn a_paragraph_is_a_fallbacks_once_half_of_it_is() {
    let opening = "Nadie esperaba una respuesta tan rápida del consistorio";
    for (ending, expected) in [
        ("y menos aún en pleno mes de agosto", Verdict::Fail),
        ("y menos aún en pleno mes de agosto pasado", Verdict::Pass),
    ] {
        let text = article_with(TITLE, &format!("{}\n\n{opening} {ending}.", body()));
        assert_eq!(verdict(&text, &[(GOOD, &article()), (OTHER, opening), (GOOD, ending)]), expected, "{ending}");
    }
}

#[test]
fn a_phrase_from_another_model_can_be_borrowed_and_a_whole_sentence_cannot() {
    let text = article_with(TITLE, &PARAGRAPHS.join(" "));
    let share = |notes| judge(&text, &[(OTHER, notes), (GOOD, &text)], true).1;
    assert_eq!(share("El ayuntamiento revisará el horario en primavera"), 1.0);
    assert!(share(PARAGRAPHS[5]) < 0.95);
}

#[test]
fn exactly_a_tenth_may_have_no_record() {
    let recorded = article_with(
        "Abre los domingos",
        "La biblioteca amplía por fin su horario tras años de quejas de los vecinos afectados.",
    );
    for (footer, expected) in [("Texto automático.", Verdict::Pass), ("Texto sin revisar.", Verdict::Fail)] {
        assert_eq!(verdict(&format!("{recorded}\n{footer}\n"), &[(GOOD, &recorded)]), expected, "{footer}");
    }
}

#[test]
fn a_paragraph_with_no_words_is_not_counted_as_examined() {
    let text = article_with(TITLE, &format!("{}\n\n⁂", body()));
    assert_eq!(judge(&text, &[(GOOD, &text)], true).0.examined, 1 + PARAGRAPHS.len());
}

#[test]
fn a_task_that_accepts_any_model_needs_no_record() {
    for outputs in [&[(OTHER, PARAGRAPHS[0])][..], &[]] {
        assert_eq!(judge_for(Some(&Models::Any), &article(), outputs, true).0.findings, []);
    }
}

#[test]
fn a_task_that_the_settings_lack_is_named_as_the_cause() {
    let (outcome, _) = judge_for(None, &article(), &[(GOOD, &article())], true);
    assert_eq!(
        (outcome.verdict(), &*outcome.findings[0].message),
        (Verdict::Hold, "the settings have no task `daily`")
    );
}

#[test]
fn the_repair_does_not_guess_which_of_several_models_wrote_it() {
    let models = Models::Only(vec![GOOD.to_owned(), OTHER.to_owned()]);
    let help = judge_for(Some(&models), &article(), &[], false).0.findings.remove(0).help.unwrap();
    assert!(help.contains("--model NAME"), "{help}");
}

proptest! {
    #![proptest_config(Config { cases: 64, rng_seed: RngSeed::Fixed(5), failure_persistence: None, ..Config::default() })]

    #[test]
    fn an_article_written_in_pieces_is_wholly_its_models(size in 20..80_usize) {
        let text = article();
        let words: Vec<_> = text.split_inclusive(' ').collect();
        let pieces: Vec<_> = words.chunks(size).map(<[&str]>::concat).collect();
        let outputs: Vec<_> = pieces.iter().map(|piece| (GOOD, piece.as_str())).collect();
        let (outcome, share) = judge(&text, &outputs, true);
        prop_assert!(outcome.verdict() == Verdict::Pass && share > 0.9, "{share}");
    }

    #[test]
    fn any_text_is_covered_by_itself(paragraph in r"[a-zA-Záñ0-9][a-zA-Záñ0-9 ,.;:!?'()%$€-]{0,200}") {
        let text = article_with(TITLE, &format!("Dice {paragraph}"));
        prop_assert_eq!(judge(&text, &[(GOOD, &text)], true).1, 1.0);
    }
}

#[test]
fn a_rounded_share_hides_no_author() {
    let percent = |share| Share { author: GOOD.into(), kind: Kind::Person, share }.percent();
    assert_eq!([0.001, 0.426, 0.999, 1.0].map(percent), [1, 43, 99, 100]);
}

#[test]
fn an_author_with_no_name_is_called_what_it_is() {
    let names = [Kind::Unknown, Kind::Imported, Kind::Recorded].map(|kind| Author::new(kind, "").to_string());
    assert_eq!(names, ["no record", "the imported page", "an unnamed model"]);
}
