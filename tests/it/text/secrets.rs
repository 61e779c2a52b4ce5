use copydesk::domain::check::secrets::blank;
use wiremock::MockServer;

use super::{Folder, LOOPBACK, article, gist, page, requests, serve};

/// Made up, and joined to each prefix only here, so that no scanner takes this file for a leak.
const NOISE: &str = "q7Zr2Lm9Xv4Tb8Kd1Wn6Hs3Jf5Gy0Pc7Ue2Ra9Mo4Vi";

#[test]
fn each_kind_of_credential_is_blanked_byte_for_byte() {
    let shapes = [
        "sk-@",
        "sk-proj-@",
        "sk-ant-api03-@",
        "ghp_@",
        "ghp\\_@",
        "AKIA@",
        "AIza@",
        "xoxb-12-@",
        "hf_@",
        "Bearer @",
        "API_KEY=@",
        "\"client_secret\": \"@\"",
        "**Contraseña:** `@`",
        "/v1?api_key=@&x=1",
        "123456789:AA@",
        "eyJhbGc.eyJzdWI.@",
        "-----BEGIN RSA PRIVATE KEY-----\n@\n@\n-----END RSA PRIVATE KEY-----",
    ];
    let texts = shapes.map(|shape| shape.replace('@', NOISE));
    for text in texts.into_iter().chain([format!("postgres://app:{NOISE}@db.example/app")]) {
        let text = format!("Añade {text} aquí.");
        let blanked = blank(&text);
        assert!(!blanked.contains(&NOISE[..8]) && !blanked.contains(&NOISE[35..]), "{blanked}");
        assert_eq!((blanked.len(), blanked.lines().count()), (text.len(), text.lines().count()));
        assert!(blanked.ends_with(" aquí.") && blank(&blanked) == blanked, "{blanked}");
    }
}

/// Each text has its secret between `‹` and `›`, and `…` for [`NOISE`].
fn assert_blanked_where_marked(texts: &[&str]) {
    for marked in texts.iter().map(|text| text.replace('…', NOISE)) {
        let [before, secret, after] = marked.split(['‹', '›']).collect::<Vec<_>>()[..] else { panic!("{marked}") };
        let stars = secret.replace(|c| c != '\n', "*");
        assert_eq!(blank(&[before, secret, after].concat()), [before, &stars, after].concat());
    }
}

fn assert_left_alone(texts: &[&str]) {
    for text in texts.iter().map(|text| text.replace('…', NOISE)) {
        assert_eq!(blank(&text), text);
    }
}

#[test]
fn a_key_is_blanked_from_its_prefix_to_its_end_through_any_escapes() {
    assert_blanked_where_marked(&[
        "Use sk-‹…› - and only that.",
        r"Use sk\-proj\-‹q7\_…\-Zr› here.",
        r#"{"content": "sk-‹…›\nKeep it safe."}"#,
    ]);
}

#[test]
fn a_prefix_counts_at_the_start_of_a_word_or_of_a_line_in_a_quoted_string() {
    assert_blanked_where_marked(&[
        "sk-‹…›",
        r#"{"content": "Here it is:\nsk-‹…›"}"#,
        r#"{"row": "ana\tghp_‹…›"}"#,
        r#"{"log": "Signed in.\neyJ‹hbGc.eyJzdWI.…›"}"#,
    ]);
    assert_left_alone(&["The job is task-….", "See /guides/disk-encryptionconfiguration."]);
}

#[test]
fn a_value_with_no_prefix_is_a_secret_if_it_is_named_as_one_and_looks_generated() {
    assert_blanked_where_marked(&[
        "token: ‹9fceb02d0ae598e95dc970b74767f193›.",
        "password = ‹kQzRRmXvtBKdWnhsJfGy›",
        "Authorization: JwtBearer ‹…›",
        "authorization: bearer ‹…›",
    ]);
    assert_left_alone(&[
        "request_id=…",
        "sha256: 9fceb02d0ae598e95dc970b74767f193",
        "token: q7Zr2Lm9",
        "password = readPasswordFromTheKeychain",
        "token: https://auth.example/…",
        "secret: /run/secrets/…",
    ]);
}

#[test]
fn your_makes_a_stand_in_only_as_a_word() {
    assert_left_alone(&["sk-YourOwnKeyGoesInThisPlace", "sk-proj-put-your-own-key-in-this-place"]);
    assert_blanked_where_marked(&["sk-‹q7Your…›"]);
}

#[test]
fn a_bot_token_needs_a_bots_number_and_a_whole_key() {
    assert_blanked_where_marked(&["/bot12345678:‹AA…›/getMe"]);
    assert_left_alone(&["Block 12:AA…", "12345678:AAq7Zr2Lm9", "12345678:AAxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx"]);
}

#[test]
fn a_password_in_a_url_is_a_secret_unless_a_tutorial_would_write_it() {
    for password in ["gaviota42", "kQzRmXvTbKdWnHsJ", "lighthousekeeperslantern"] {
        assert_blanked_where_marked(&[&format!("postgres://app:‹{password}›@db.example/app")]);
    }
    for password in ["gaviota", "1234", "$DB_SECRET_2", "pass1234", "mypassword1", "changeme123"] {
        assert_left_alone(&[&format!("postgres://app:{password}@db.example/app")]);
    }
}

#[test]
fn a_private_key_is_blanked_whole_however_it_was_pasted() {
    let long = format!("-----BEGIN PRIVATE KEY-----‹\n{}›-----END PRIVATE KEY-----", "…\n".repeat(150));
    assert_blanked_where_marked(&[
        &long,
        "-----BEGIN RSA PRIVATE KEY-----‹\nProc-Type: 4,ENCRYPTED\n\n…\n›-----END RSA PRIVATE KEY-----",
        "\\-\\-\\-\\-\\-BEGIN PRIVATE KEY\\-\\-\\-\\-\\-‹\n…›",
    ]);
}

#[test]
fn a_private_key_that_was_cut_short_is_blanked_as_far_as_it_goes() {
    assert_blanked_where_marked(&[
        "-----BEGIN PRIVATE KEY-----‹\n…\n…\nZr2w==›\n\nThe rest is left out.",
        r#""-----BEGIN PRIVATE KEY-----‹\n…\n…›", and so on"#,
        "key: |\n  -----BEGIN PRIVATE KEY-----‹\n  …\n  …›\nport: 22",
        "pem = (\"-----BEGIN PRIVATE KEY-----‹\\n\"\n       \"…›\")",
        "> -----BEGIN PRIVATE KEY-----‹\n> …›\n\n| Name |\n|-----|",
    ]);
}

#[test]
fn a_private_keys_header_with_no_key_under_it_is_prose() {
    assert_left_alone(&[
        "-----BEGIN PRIVATE KEY-----\nMIIEvQ...\n-----END PRIVATE KEY-----",
        "-----BEGIN PRIVATE KEY-----\nxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx\n-----END PRIVATE KEY-----",
        "-----BEGIN PUBLIC KEY-----\n…\n-----END PUBLIC KEY-----",
        "`-----BEGIN PRIVATE KEY-----` opens [one format](https://docs.example/manual/security/formats), \
         and `-----BEGIN RSA PRIVATE KEY-----` another.",
        "Look for `-----BEGIN PRIVATE KEY-----` in /etc/letsencrypt/live/example.\n\n| File |\n|-----|",
    ]);
}

#[test]
fn prose_about_credentials_is_left_alone() {
    assert_left_alone(&[
        "Keep API keys in `.env`, and never commit the token: rotate it.",
        "OPENAI_API_KEY=sk-xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx or sk-ant-your-key-goes-right-in-here or sk-...",
        "token = os.environ.get(\"GITHUB_TOKEN\"); password: ${DATABASE_PASSWORD}",
        "const accessToken = getAccessTokenFromRequestHeaders(request)",
        "secret: my-app-production-credentials-v2",
        "https://news.example/sk-hynix-posts-record-profit-in-2026-idUSKBN1ZX0AB",
        "postgres://postgres:postgres@localhost:5432/app and redis://user:password123@host",
        "A file that opens with -----BEGIN PRIVATE KEY----- is one to guard.",
        "commit 9fceb02d0ae598e95dc970b74767f19372d61af8, Authorization: Bearer YOUR_ACCESS_TOKEN_12345",
        "Set npm_config_registry_and_other_settings_with_long_names, or call hf_hub_download_with_progress_reporting.",
    ]);
}

#[tokio::test]
async fn a_planted_key_blocks_the_draft_before_any_fetch_and_no_report_repeats_it() {
    let server = MockServer::start().await;
    let url = serve(&server, "/port", page("The port handled 412 ships.")).await;
    let folder = Folder::with_settings(LOOPBACK);
    let report = folder.report(article(&format!("[412 ships]({url}) with sk-{NOISE} <script>")));
    assert_eq!((gist(&report).as_str(), &report["findings"][0]["line"]), ("fail secrets:secret", &6.into()));
    assert_eq!(requests(&server).await, 0);

    folder.write("invalid.md", format!("---\ntitle: Key: sk-{NOISE}\n---\n"));
    folder.write("link.md", article(&format!("[It]({url}?key=sk-{NOISE}) <a onclick='sk-{NOISE}'>")));
    for args in [
        &["--format=text"][..],
        &["--format=json"],
        &["--format=github"],
        &["--skip=secrets", "--explain"],
        &["--skip=secrets", "--format=json"],
    ] {
        let run = folder.check(&[args, &["."]].concat());
        assert_eq!(run.code, 1);
        assert!(!(run.stdout + &run.stderr).contains(&NOISE[..10]), "{args:?}");
    }
    assert!(server.received_requests().await.unwrap().iter().all(|request| request.url.query().is_none()));
}

#[test]
fn a_key_that_only_the_page_would_show_is_found_and_not_drawn() {
    let folder = Folder::empty();
    folder.write("a.md", article(&format!("Use sk&#45;{NOISE} here.")));
    let run = folder.check(&["a.md"]);
    assert!(run.code == 1 && run.stdout.contains("line 6") && !run.stdout.contains(NOISE), "{}", run.stdout);
}
