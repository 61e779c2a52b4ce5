//! Sources as they really come.

use copydesk::domain::source::{Unreadable, read};

use super::URL;

#[test]
fn an_encoding_declared_only_in_a_meta_tag_reads_right() {
    let content = read(b"<meta charset=windows-1252><p>Cost\xF3 20 \x80", Some("text/html"), URL).unwrap();
    assert_eq!(content.text, "Costó 20 €");
}

#[test]
fn a_bot_wall_is_unavailable_and_an_error_page_is_no_evidence() {
    let html = |page: &str| read(page.as_bytes(), Some("text/html"), URL);
    assert!(matches!(html("<title>Just a moment...</title><p>Ray 45"), Err(Unreadable::Unavailable(_))));
    assert!(matches!(html("<title>Page not found | Acme</title><p>45"), Err(Unreadable::NotEvidence(_))));
    assert!(html("<title>Hiker not found after 404 days</title><p>News.").is_ok());
}

#[test]
fn no_nul_reaches_a_snapshot() {
    assert_eq!(read(b"4\x005", Some("text/plain"), URL).unwrap().text, "4 5");
}
