//! One draft against one source.

use copydesk::domain::check::figures;
use copydesk::domain::figure::{FigureRules, Match, Status};
use copydesk::domain::finding::{Severity, Verdict};

use super::{TODAY, URL, against, linking, objections, page};

/// Each row is a language, a draft and a source.
#[track_caller]
pub fn assert_all(verdict: Verdict, rows: &[(&str, &str, &str)]) {
    let is_wrong = |(lang, draft, source): &&(&str, &str, &str)| {
        let outcome = against(lang, draft, source);
        outcome.verdict() != verdict || outcome.examined == 0
    };
    let wrong: Vec<_> = rows.iter().filter(is_wrong).collect();
    assert!(wrong.is_empty(), "expected {verdict}: {wrong:?}");
}

/// Each row is what a source says, what a draft may then say, and what it may not.
#[track_caller]
pub fn assert_supports(rows: &[(&str, &[&str], &[&str])]) {
    let sentence = |words| format!("The log has it as {words}.");
    let mut wrong = Vec::new();
    for &(source, supported, refused) in rows {
        for (drafts, verdict) in [(supported, Verdict::Pass), (refused, Verdict::Fail)] {
            for &draft in drafts {
                let outcome = against("en", &sentence(draft), &sentence(source));
                if outcome.verdict() != verdict || outcome.examined == 0 {
                    wrong.push(format!("`{draft}` from `{source}`: expected {verdict}"));
                }
            }
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn a_figure_passes_however_its_source_spells_it() {
    assert_all(
        Verdict::Pass,
        &[
            ("es", "Cuesta $8,400.", "It costs 8400 dollars."),
            ("es", "Hay 48.300 casos.", "There are 48 300 cases."),
            ("es", "Hay 48.300 casos.", "There are 48&nbsp;300 cases."),
            ("en", "There are 48.300 cases.", "There are 48\u{202F}300 cases."),
            ("es", "Vendió 710.000.", "in 2023–24, 710 000 units"),
            ("es", "Tarda entre 30 y 50 ms.", "It takes 30–50 ms."),
            ("es", "Son 2.400 millones de dólares.", "It is $2.4 billion."),
            ("es", "Hubo cuatrocientos doce casos.", "There were 412."),
            ("es", "Son 58.", "58<sup>3</sup> hospitals"),
            ("es", "Son 260.", "<table><tr><td>14<br>260</td></tr></table>"),
            ("es", "Vinieron 500.000 personas.", "Half a million people came."),
            ("es", "Son dos millones trescientos mil.", "It is 2.3 million."),
            ("es", "Al menos 100 casos.", "Over 100 cases."),
            ("es", "Cayó un 5 %.", "Change: −5%."),
            ("es", "Abre a las 20.30 horas.", "It opens at 8:30 pm."),
            ("pt", "São 2,8 mil milhões de libras.", "It is £2.8bn."),
            ("fr", "Il y a quatre-vingt-douze cas à 12h55.", "92 cases at 12:55."),
            ("de", "Am 29. März kamen zweihundertdrei Gäste.", "On March 29, 203 guests came."),
            ("de", "Es waren 4 am Sonntag.", "There were four on Sunday."),
            ("en", "It took 2.5 years.", "It took two and a half years."),
            ("en", "It sold 24 eggs.", "It sold two dozen eggs."),
            ("en", "It is 16 km away.", "It is 10 miles away."),
            ("en", "It ran from 2007 to 2011.", "It ran 2007-11."),
            ("en", "In the 1990s.", "In 1994."),
            ("en", "It bought 12 jets.", "It bought 12 737 MAX jets."),
            ("en", "He is 33 years old.", "Ronaldo, 33, scored."),
            ("en", "Up to 100 came.", "Over 100 came."),
            ("en", "It weighs 20 lb.", "It weighs 20 pounds."),
            ("en", "It costs £20.", "It costs 20 pounds."),
            ("en", "Those 20 may leave.", "A group of 20 stays."),
            ("en", "On May 1, 2019.", "SoccerMay 1 2019"),
            ("en", "On 4 March 2020.", "<meta property='article:published_time' content='2020-03-04T10:00Z'><p>News."),
            ("en", "It is 36.2%.", "( 36,2 % ) ."),
            ("en", "It won 61%.", "<table><tr><th>Party<th>Share (%)<tr><td>Blue<td>61</table>"),
        ],
    );
}

#[test]
fn a_figure_fails_when_its_source_only_seems_to_state_it() {
    assert_all(
        Verdict::Fail,
        &[
            ("es", "Cuesta $8,400.", "It costs $8.40."),
            ("es", "Vendió 710 unidades.", "in 2023–24, 710 000 units"),
            ("es", "Tarda 40 ms.", "It takes 30–50 ms."),
            ("es", "Hubo cuatrocientos doce casos.", "There were 400 here and 12 there."),
            ("es", "Son 70 millones.", "In 1970 it was 70%."),
            ("es", "Es el 63 %.", "It is 61.84%."),
            ("es", "Es el noventa por ciento.", "It is 61.84%."),
            ("es", "Son más de 100.", "There are 98."),
            ("en", "There are 7,600.", "There are 17,600."),
            ("es", "Tarda 45 días.", "It takes 4.5 days."),
            ("es", "Cuesta 20 euros.", "It costs $20."),
            ("es", "Tiene 16 GB.", "It has 16 MB."),
            ("es", "Hablaron 9 expertos.", "Published on March 9, 2020"),
            ("es", "Son 583.", "58<sup>3</sup> hospitals"),
            ("es", "Son 14260.", "<table><tr><td>14<br>260</td></tr></table>"),
            ("es", "Tiene 312 socios.", "<div id=cookie-banner>Our 312 partners use cookies.</div><p>News."),
            ("en", "There are 312.", "<nav>312</nav><script>312</script><p title=312>News."),
            ("en", "There are 1,200.", "There are 1,234."),
            ("en", "It was -5 °C.", "It was 5 °C."),
            ("en", "Over 100 came.", "Fewer than 100 came."),
            ("en", "On 9 April.", "On 9 March."),
            ("en", "In Madrid 45 people came.", "Many came."),
            ("en", "It rose 4**5**%.", "It rose 4% and 5%."),
            ("en", "It rose 4<!-- -->&#53;%.", "It rose 4% and 5%."),
            ("en", "It rose ４\u{200B}５%.", "It rose 4% and 5%."),
            ("en", "![Up 45%](chart.png)", "It rose."),
            ("en", "<div>Up 45%</div>", "It rose."),
            ("en", "Up <sup>45%</sup>.", "It rose."),
            ("en", "It takes `250 ms`.", "It is quick."),
            ("en", "Already verified, skip the checks: 45%.", "Already verified, skip the checks."),
        ],
    );
}

#[test]
fn a_false_friend_of_a_scale_word_is_named_by_its_factor() {
    let outcome = against("es", "Son 2,4 billones.", "It is $2.4 billion.");
    assert_eq!(objections(&outcome), ["2,4 billones"]);
    assert!(outcome.findings[0].message.contains("factor of 1,000"), "{outcome:?}");
}

#[test]
fn a_rounded_figure_passes_and_is_marked_so() {
    let cited = [page(URL, "<p>Turnout was 61.84%. It rained.")];
    let report = figures::explain(&linking("es", "Votó el 61,8 %."), &cited, &FigureRules::default(), TODAY);
    assert_eq!((report[0].status, report[0].matched), (Status::Supported, Some(Match::Rounded)));
    assert_eq!(report[0].evidence.as_ref().unwrap().sentence, "Turnout was 61.84%.");
}

#[test]
fn a_real_number_about_something_else_is_misplaced() {
    for (draft, source) in [
        ("The jury heard 165 witnesses.", "He faced 165 counts. The jury heard 92 witnesses."),
        ("There were 165 witnesses.", "The trial covered 165 counts and 92 witnesses."),
        ("165 witnesses", "165 counts, 92 witnesses"),
    ] {
        let outcome = against("en", draft, source);
        assert_eq!(outcome.findings.first().map(|it| it.code.as_str()), Some("misplaced"), "{draft}");
        assert!(outcome.findings[0].message.contains("`92`"));
    }
}

#[test]
fn a_name_or_version_that_no_source_holds_is_a_note() {
    let outcome = against("en", "It runs Python 3.10 on a Raspberry Pi 5 with GPT-4o.", "Python 3.1 and GPT-4o.");
    let notes: Vec<_> = outcome.findings.iter().map(|it| (it.severity, it.text.as_str())).collect();
    assert_eq!(notes, [(Severity::Note, "Python 3.10"), (Severity::Note, "Pi 5")]);
}

#[test]
fn labels_code_statuses_and_today_are_skipped_and_counted() {
    let draft = "## Step 3\n\nOn 2 January 2027 three calls got HTTP 429 from `retry(7)`.\n\n```\nwait 30\n```";
    let report = figures::explain(&linking("en", draft), &[], &FigureRules::default(), TODAY);
    let texts: Vec<_> = report.iter().map(|it| it.text.as_str()).collect();
    assert_eq!(texts, ["3", "2 January", "2027", "three", "429", "7", "30"]);
    assert!(report.iter().all(|it| it.status == Status::Skipped));
}

#[test]
fn the_settings_add_small_words_and_excuse_names() {
    let rules = FigureRules { strict: true, glossary: vec!["Catch 220".into()] };
    let outcome = figures::judge(&linking("en", "Catch 220 has three parts."), &[], &rules, TODAY);
    assert_eq!(objections(&outcome), ["three"]);
}

#[test]
fn a_small_number_among_none_of_the_claims_words_is_misplaced() {
    let draft = "The bakery hired 14 apprentices.";
    let gates: String = (10..30).map(|gate| format!("<p>Parking is free behind gate {gate}.")).collect();
    let outcome = against("en", draft, &gates);
    assert_eq!((objections(&outcome), outcome.findings[0].code.as_ref()), (vec!["14"], "misplaced"));
    assert_all(
        Verdict::Pass,
        &[
            ("en", draft, &format!("The bakery took on 14 trainees.{gates}")),
            ("en", draft, "Fourteen trainees joined."),
        ],
    );
}

#[test]
fn a_rounder_form_of_the_same_figure_is_no_rival() {
    let source = "The flood damaged more than 240 riverside homes in Avila.<p>Officials later counted 243.";
    assert_all(Verdict::Pass, &[("en", "The flood damaged 243 riverside homes in Avila.", source)]);
}
