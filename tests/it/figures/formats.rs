//! Sources as they really come.

use copydesk::domain::source::{Unreadable, read};

use super::URL;

/// One page that draws `content`. The form `/X` draws itself.
fn pdf(content: &str) -> Vec<u8> {
    let objects = [
        "<</Type/Catalog/Pages 2 0 R>>".to_owned(),
        "<</Type/Pages/Kids[3 0 R]/Count 1>>".to_owned(),
        "<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Contents 4 0 R\
            /Resources<</Font<</F 5 0 R>>/XObject<</X 6 0 R>>>>>>"
            .to_owned(),
        format!("<</Length {}>>\nstream\n{content}\nendstream", content.len()),
        "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>".to_owned(),
        "<</Subtype/Form/Length 5>>\nstream\n/X Do\nendstream".to_owned(),
    ];
    let (mut file, mut table) = ("%PDF-1.4\n".to_owned(), "xref\n0 7\n0000000000 65535 f \n".to_owned());
    for (object, number) in objects.iter().zip(1..) {
        table += &format!("{:010} 00000 n \n", file.len());
        file += &format!("{number} 0 obj\n{object}\nendobj\n");
    }
    format!("{file}{table}trailer\n<</Size 7/Root 1 0 R>>\nstartxref\n{}\n%%EOF", file.len()).into()
}

#[test]
fn a_pdf_gives_its_text() {
    let content = read(&pdf("BT /F 12 Tf 70 700 Td (Sales rose 45%) Tj ET"), None, URL).unwrap();
    assert_eq!(content.text, "Sales rose 45%");
}

#[test]
fn a_pdf_of_pictures_or_a_broken_or_circular_one_is_unavailable() {
    for (content, cause) in [("0 0 9 9 re f", "only images"), ("BT /Missing 12 Tf ET", "damaged"), ("/X Do", "damaged")]
    {
        let result = read(&pdf(content), Some("application/pdf"), URL);
        assert!(matches!(&result, Err(Unreadable::Unavailable(why)) if why.contains(cause)), "{result:?}");
    }
}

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
