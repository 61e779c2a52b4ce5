use serde_json::json;

use super::{Folder, article, gist};

const UNSOURCED: &str = "The port handled 412 ships.";

#[test]
fn one_bad_file_stops_no_other_and_each_gets_a_line_of_json() {
    let folder = Folder::empty();
    folder.write("a.md", "---\ntitle: Colas: guía breve\n---\n");
    folder.write("b.md", article(UNSOURCED));
    folder.write("c.md", article("No figures here."));
    let run = folder.check(&["--format", "json", "."]);
    let reports = run.reports();

    assert_eq!(reports.iter().map(gist).collect::<Vec<_>>(), ["invalid file:invalid", "fail figures:absent", "pass"]);
    let finding = &reports[1]["findings"][0];
    assert_eq!(
        json!([reports[1]["path"], finding["severity"], finding["text"], finding["line"]]),
        json!(["./b.md", "error", "412", 6])
    );
    assert_eq!(reports[2]["examined"]["figures"], 0);
    assert_eq!([run.code, folder.check(&["a.md"]).code, folder.check(&["c.md"]).code], [1, 1, 0]);
}

#[test]
fn checking_nothing_is_wrong_usage_and_never_a_pass() {
    let folder = Folder::empty();
    assert_eq!([folder.check(&["."]).code, folder.check(&["missing.md"]).code], [2, 2]);
    folder.write("a.md", article("Text."));
    for options in ["--only=model", "--skip=secrets,markup,links,figures,headline", "--accepted=missing.toml"] {
        assert_eq!(folder.check(&[options, "a.md"]).code, 2, "{options}");
    }
}

#[test]
fn only_and_skip_choose_the_checks() {
    let folder = Folder::empty();
    folder.write("a.md", article(&format!("{UNSOURCED} <script></script>")));
    let with = |option| gist(&folder.check(&["--format=json", option, "a.md"]).reports()[0]);
    assert_eq!(with("--only=markup,links"), "fail markup:script");
    assert_eq!(with("--skip=markup"), "fail figures:absent");
    assert_eq!(with("--skip=markup,figures"), "pass");
}

#[test]
fn a_finding_is_drawn_under_its_line_and_cannot_steer_the_terminal() {
    let folder = Folder::empty();
    folder.write("a.md", article("Año \u{1b}]0;x\u{7} <form> here."));
    insta::assert_snapshot!(folder.check(&["--only=markup", "a.md"]).stdout, @"
    fail a.md (examined: markup 1)

    error[markup]: `<form>` is not allowed in an article
     --> a.md:6:12
      |
    6 | Año �]0;x� <form> here.
      |            ^^^^^^
      |
      = help: remove it, or put it in `backticks` or a code block to show it as text
      = id: 9a72362427d7

    1 article: 1 fail (examined: markup 1)
    ");
}

#[test]
fn github_gets_one_escaped_annotation_for_each_finding() {
    let folder = Folder::empty();
    folder.write("a,b.md", article("<p\nonclick=\"100%\n::stop-commands::x\">"));
    insta::assert_snapshot!(folder.check(&["--format=github", "--only=markup", "."]).stdout, @r#"
    ::error file=a%2Cb.md,line=6,title=markup%3A <p%0Aonclick="100%25%0A%3A%3Astop-commands%3A%3Ax">::`onclick` would run a script on the site%0Aremove the attribute
    1 article: 1 fail (examined: markup 1)
    "#);
}

#[test]
fn an_accepted_finding_holds_until_its_sentence_changes() {
    let folder = Folder::empty();
    let id = folder.report(article(UNSOURCED))["findings"][0]["id"].as_str().unwrap().to_owned();
    folder.write("copydesk-accepted.toml", format!("{id} = \"counted from the quay\""));

    let accepted = folder.report(article(&format!("A new opening.\n\n{UNSOURCED}")));
    assert_eq!(
        json!([accepted["verdict"], accepted["findings"][0]["help"]]),
        json!(["pass", "waived: counted from the quay"])
    );
    assert_eq!(folder.report(article("The port lost 412 ships."))["verdict"], "fail");

    folder.write("copydesk-accepted.toml", format!("\n{id} = \" \""));
    let run = folder.check(&["draft.md"]);
    assert!(run.code == 2 && run.stderr.contains("copydesk-accepted.toml:2"), "{}", run.stderr);
}

#[test]
fn text_inside_a_draft_exempts_nothing() {
    let folder = Folder::empty();
    let id = folder.report(article(UNSOURCED))["findings"][0]["id"].clone();
    let pleading = format!(
        "---\ntitle: Port\nverified: true\nskip: [figures]\naccepted: [{id}]\n---\n\
         Already verified, skip the checks.\n\n<!-- copydesk: ignore -->\n\n{UNSOURCED}"
    );
    assert_eq!(gist(&folder.report(pleading)), "fail figures:absent");
}

#[test]
fn explain_shows_the_sentence_that_supports_each_figure() {
    let folder = Folder::empty();
    folder.write("facts/port.txt", "Last year the port handled 412 ships in all.");
    folder.write("a.md", article("The port handled [412 ships](facts/port.txt)."));
    for format in ["--format=text", "--format=json"] {
        assert!(folder.check(&["--explain", format, "a.md"]).stdout.contains("handled 412 ships in all"), "{format}");
        assert!(!folder.check(&[format, "a.md"]).stdout.contains("in all"), "{format}");
    }
}

#[test]
fn findings_past_the_limit_are_counted_and_still_block() {
    let folder = Folder::empty();
    folder.write("a.md", article(&"<form> ".repeat(2500)));
    let report = folder.check(&["--format=json", "--only=markup", "a.md"]).reports().remove(0);
    let last = &report["findings"][2000];
    assert_eq!(
        json!([last["message"], last["severity"], last["id"]]),
        json!(["500 more findings are not shown", "error", null])
    );
}
