//! What an agent may learn from the operator's facts.

use crate::harness::{Desk, article_saying};

#[tokio::test]
async fn a_hidden_file_is_no_evidence_and_is_never_quoted() {
    let desk = Desk::open().await;
    for (file, is_read) in [("pay.txt", true), (".pay.txt", false), (".old/pay.txt", false)] {
        desk.write(&format!("facts/{file}"), "The harbour master earns 91,000 euros a year.");
        let draft = format!("The harbour master [earns 19,000 euros](facts/{file}) a year.");
        desk.write("draft.md", article_saying("pay", &draft));
        let ran = desk.run(&["check", "draft.md"]).await.exits(1);
        assert_eq!(ran.stdout.contains("91,000"), is_read, "{}", ran.stdout);
    }
}
