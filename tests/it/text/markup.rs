use copydesk::domain::article::Article;
use copydesk::domain::check::{MarkupRules, markup};
use copydesk::domain::finding::Outcome;
use copydesk::domain::page::Generator;

use super::article;

fn judge(text: &str, generator: Generator) -> Outcome {
    let rules: MarkupRules = toml::from_str("embed_hosts = ['video.example']\nextra_keys = ['link']").unwrap();
    markup::judge(&Article::parse(text, "a").unwrap(), generator, &rules)
}

/// The codes of the findings that block.
fn faults_in(text: &str, generator: Generator) -> String {
    let findings = judge(text, generator).findings;
    findings.iter().filter(|it| it.blocks()).map(|it| it.code.as_str()).collect::<Vec<_>>().join(" ")
}

fn faults(body: &str) -> String {
    faults_in(&article(body), Generator::None)
}

#[test]
fn what_would_run_or_take_over_the_page_fails() {
    let cases = [
        ("<script>go()</script>", "script"),
        ("Text <SCRIPT src=/a.js></SCRIPT>", "script"),
        ("<img src=/a.png onerror=go()>", "handler"),
        ("Text <img/src=/a.png/ onerror=go()>", "handler"),
        ("> <div\n> onclick=\"go()\">", "handler"),
        ("> > <div\n> > onclick=\"go()\">", "handler"),
        ("<!--> <script>go()</script> -->", "script"),
        ("<p title=\"<img src=/a.png onerror=go()>\">", "handler"),
        ("[a](javascript:go())", "address"),
        ("[a][b]\n\n[b]: JaVaScRiPt&colon;go()", "address"),
        ("<javascript:go()>", "address"),
        ("<a href=\" java&#9;script:go()\">a</a>", "address"),
        ("![a](data:image/svg+xml;base64,AAAA)", "address"),
        ("<form action=/x><input name=card></form>", "element element"),
        ("<style>p { color: red }</style>", "element"),
        ("<meta http-equiv=refresh content=0>", "element"),
        ("<svg><a>x</a></svg>", "element"),
        ("<div style=\"position: fixed\">a</div>", "attribute"),
        ("A <span hidden>b</span>", "attribute"),
        ("<iframe src=\"https://video.example.evil.example/\"></iframe>", "embed"),
        ("<iframe src=\"https://video.example/\" srcdoc=\"x\"></iframe>", "handler"),
        ("<div title='\n\nx' onclick='go()'", "unfinished"),
        ("<!-- a note\n\nThe rest.", "unfinished"),
        ("Text\n{: onclick=\"go()\"}", "handler"),
        ("[a](/b){: href=\"javascript:go()\"}", "address"),
        ("## Heading {onmouseover=\"go()\"}", "handler"),
        ("{::nomarkdown}", "extension"),
        ("Text\n{: .a}{: onclick=\"go()\"}", "handler"),
        ("Text\n{: title=\"\\}\" onclick=\"go()\"}", "handler"),
        ("<div style=\"width: expression(go())\">a</div>", "attribute"),
        ("<div style=\"width: 1px; junk\">a</div>", "attribute"),
        ("<div data-x=1>a</div>", "attribute"),
        ("[a](steam:run)", "address"),
    ];
    for (body, expected) in cases {
        assert_eq!(faults(body), expected, "{body}");
    }
}

#[test]
fn ordinary_html_and_anything_in_code_pass() {
    let bodies = [
        "Press <kbd>Ctrl</kbd>+<kbd>C</kbd>.<br>H<sub>2</sub>O <!--more-->",
        "<details open>\n<summary>More</summary>\n\n```html\n<script>go()</script>\n```\n\n</details>",
        "Use `<script>`, `{: onclick=\"x\"}` or \\<script> and &lt;script&gt;.",
        "```\n{{ page.title }} <img onerror=x> [a](javascript:b)\n```\n\n    <style>",
        "<td style=\"text-align: right;\" colspan=2 once>a</td>",
        "<iframe src=\"https://www.video.example/1\" allowfullscreen></iframe>",
        "If a<b and c>d, then Vec<String> holds {x = 1}. Write to <me@example.org>.",
        "[a](/b){: .button target=\"_blank\"}\n\n[Call](tel:+34) [Here](#top) [There](a/b:c)",
        "> <img\n> src=\"/a.png\"\n> alt=\"a > b\">",
    ];
    for body in bodies {
        assert_eq!(faults(body), "", "{body}");
    }
}

#[test]
fn code_that_the_sites_own_engine_would_not_escape_fails_there_only() {
    let cases = [
        (Generator::Jekyll, "<div>\n\n```\n<script>go()</script>\n```\n\n</div>"),
        (Generator::Jekyll, "<div title='</div>'><!-- </div> -->\n\n\\<script>go()</script>"),
        (Generator::Jekyll, "> A quote\n  ```\n\n  <script>go()</script>\n  ```"),
        (Generator::Jekyll, "`a```<script>go()</script>`"),
        (Generator::Jekyll, "A <kbd>`<script>go()</script>`</kbd>"),
        (Generator::Jekyll, "```html title=a\n\n<script>go()</script>\n\n```"),
        (Generator::Jekyll, "```\n<script>go()</script>"),
        (Generator::Jekyll, "A ` <script>go()</script> ` b"),
        (Generator::Jekyll, "[a](javascript:go() // b c)"),
        (Generator::Jekyll, "<div>\n\n</span></divide>\n\n```\n<script>go()</script>\n```"),
        (Generator::Jekyll, "<section markdown=\"1\">\n\n```\n<script>go()</script>\n```"),
        (Generator::Jekyll, "<div>Some <b>words\n\n</div>\n\n```\n<script>go()</script>\n```"),
        (Generator::Jekyll, "<div>Some <b>words\n\n</b>\n\n```\n<script>go()</script>\n```"),
        (Generator::Jekyll, "A stray `` before `<script>go()</script>`"),
        (Generator::Jekyll, "A ` b ` c `<script>go()</script>`"),
        (Generator::Jekyll, "A stray ~~~ here.\n\nMore.\n\n```\n<script>go()</script>\n```"),
        (Generator::Jekyll, "A stray ``` here.\n\nMore.\n\n```\n<script>go()</script>\n```"),
        (Generator::Jekyll, "```a b\nc\n```\n\n```\n<script>go()</script>\n```"),
        (Generator::Jekyll, "`a`~~~\n\n```\n<script>go()</script>\n```"),
        (Generator::Jekyll, "- An item\n  ```\n  a\n\n  <script>go()</script>\n  ```"),
        (Generator::Jekyll, "A `b\n<kbd onclick=go()>`"),
        (Generator::Jekyll, "<div>\n<!-- <b>Old</b> </div> -->\n\n```\n<script>go()</script>\n```"),
        (Generator::Jekyll, "A stray `a ```b`` <script>go()</script>```\n\nMore."),
        (Generator::Jekyll, "```` html\n\n<script>go()</script>\n\n```"),
        (Generator::Jekyll, "```\n\n<script>go()</script>\n\n```html"),
        (Generator::Eleventy, "Text.\n\n    <script>go()</script>"),
    ];
    for (generator, body) in cases {
        assert_ne!(faults_in(&article(body), generator), "", "{body}");
        assert_eq!(faults_in(&article(body), Generator::Hugo), "", "{body}");
    }
    let escaped_by_kramdown = [
        "<div><b>a</b></div>\n\n```html\n<script>go()</script>\n```",
        "<details markdown=\"1\">\n\n```html\n<script>go()</script>\n```\n\n</details>",
        "For example:\n```html\n<p>a</p>\n\n<script>go()</script>\n```\n\n1. Add:\n   ```html\n   <script>go()</script>\n   ```",
        "<div markdown=\"1\">\n\nSome <b>words\n\n```html\n<script>go()</script>\n```\n\n</div>",
        "<div><!-- a > b --></div>\n\n<img src=/a.png>\n\n```html\n<script>go()</script>\n```",
        "A stray ` here.\n\nThen `<script>`.",
        "```\na ` b ~~~\n```\n\n`a` and `<script>`, and `[a](javascript:b)`.",
        "Text.\n\n  ```\n  a\n\n  <script>go()</script>\n  ```",
        "A Vec<String>.\n\nOf `<script>` tags.[^1]\n\n[^1]: JavaScript: a history.",
    ];
    for body in escaped_by_kramdown {
        for generator in [Generator::Jekyll, Generator::Eleventy] {
            assert_eq!(faults_in(&article(body), generator), "", "{body}");
        }
    }
}

#[test]
fn front_matter_that_a_theme_prints_is_checked_too() {
    let faults = |front: &str| faults_in(&format!("---\n{front}\n---\nText."), Generator::None);
    assert_eq!(faults("title: A <script>go()</script>"), "script");
    assert_eq!(faults("title: A\ndescription: <img src=x onerror=go()"), "handler");
    assert_eq!(faults("title: A\nlink: ['javascript:go()']"), "address");
    assert_eq!(faults("title: A\nlink: {to: {text: '<script>'}}"), "script");
    assert_eq!(faults("title: Why Vec<String> is slow when a<b"), "");
}

#[test]
fn deep_nesting_is_refused_at_the_limit_on_tags() {
    assert_eq!(faults(&"<div>".repeat(20_000)), "");
    let findings = judge(&article(&"<div>".repeat(200_000)), Generator::None).findings;
    assert_eq!(findings.iter().map(|it| (&*it.code, &*it.text)).collect::<Vec<_>>(), [("too-many", "<")]);
}

#[test]
fn a_shortcode_that_the_operator_has_not_listed_is_reported() {
    let article = Article::parse(&article("{{< tweet 1 >}}"), "a").unwrap();
    let findings = markup::judge(&article, Generator::Hugo, &MarkupRules::default()).findings;
    assert!(findings.iter().any(|finding| finding.text.contains("tweet")), "{findings:?}");
}

#[test]
fn a_finding_underlines_what_it_names_and_only_a_harmless_one_can_be_waived() {
    let cases = [
        ("A <img src=/a.png onerror=go()> b", "<img src=/a.png onerror=go()>", "`onerror` would run", false),
        ("A <i style='top: 0'>b</i>", "<i style='top: 0'>", "this `style` is not allowed", true),
        ("A <i data-x=1>b</i>", "<i data-x=1>", "the attribute `data-x` is not allowed", true),
        ("<iframe src=//ads.example></iframe>", "<iframe src=//ads.example>", "ads.example is not a host", true),
        ("<iframe></iframe>", "<iframe>", "must show a web address", true),
        ("Text.\n\n<div title='a\n\nb", "<d", "never ends", false),
        ("Text.\n\n<p>Some words <!-- a note", "<!--", "never ends", false),
        ("Text\n{: onclick=go()} b", "{: onclick=go()}", "`onclick` would run", false),
        ("A [b](javascript:go() // c)", "](", "a `javascript:` address can run", false),
        ("A ` <form> ` b", "<form>", "would not treat this as code", true),
    ];
    for (body, underlined, message, is_waivable) in cases {
        let text = article(body);
        let findings = judge(&text, Generator::Jekyll).findings;
        let [finding] = &findings[..] else { panic!("{body}: {findings:?}") };
        assert_eq!((finding.span.unwrap().of(&text), finding.id.is_some()), (underlined, is_waivable), "{body}");
        assert!(finding.message.contains(message), "{finding:?}");
    }
    let text = "---\ntitle: A\nlink: 'javascript:go()'\n---\nText.";
    assert_eq!(judge(text, Generator::None).findings[0].span.unwrap().of(text), "javascript:go()");
}

#[test]
fn the_repair_fits_the_place_where_the_tag_stands() {
    let cases = [
        (article("A <form> here."), "put it in `backticks`"),
        (article("Text.\n\n    <form>"), "use a closed ``` fence"),
        ("---\ntitle: A <form> here\n---\nText.".to_owned(), "front matter is plain text"),
    ];
    for (text, repair) in cases {
        let help = judge(&text, Generator::Jekyll).findings.remove(0).help.unwrap();
        assert!(help.contains(repair), "{help}");
    }
}

#[test]
fn every_tag_and_link_is_counted_and_only_an_unknown_element_earns_a_note() {
    let text = "---\ntitle: On <b>bold</b>\n---\n<div>\n<i>a</i> <aside>b</aside> <thing>\n</div>\n\n[a](/a) [b](/b)";
    let outcome = judge(text, Generator::None);
    let findings: Vec<_> = outcome.findings.iter().map(|it| (it.text.as_str(), it.blocks())).collect();
    assert_eq!((outcome.examined, findings), (7, vec![("<thing>", false)]));
}

#[test]
fn an_image_must_lie_beside_the_article() {
    let text = article("![a](here.png) ![b](gone.png) ![c](../up.png) ![d](/root.png)");
    let findings = markup::missing_images(&Article::parse(&text, "a").unwrap(), &["here.png"]);
    assert_eq!(findings.iter().map(|it| it.text.as_str()).collect::<Vec<_>>(), ["gone.png", "../up.png"]);
}
