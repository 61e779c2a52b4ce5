//! Input far past each stated limit is refused by a process that has little memory to spare.

use std::fs::File;
use std::io::Write;

use flate2::Compression;
use flate2::write::{GzEncoder, ZlibEncoder};
use wiremock::ResponseTemplate;

use crate::harness::{BINARY, Desk, Ran, article, article_saying, command_in, pdf};

/// Less than any of the inputs would take if it were read whole.
const MEMORY_KB: usize = 200 << 10;
const HUGE: usize = 256 << 20;

async fn capped(desk: &Desk, arguments: &str) -> Ran {
    let script = format!("ulimit -d {MEMORY_KB} && exec \"$0\" {arguments}");
    let mut shell = command_in(desk.root(), "sh", &["-c", &script, BINARY]);
    // Each thread's stack counts, and the cap must not depend on the machine's cores.
    shell.env("TOKIO_WORKER_THREADS", "2").env("RAYON_NUM_THREADS", "2");
    Ran::of(shell.env("COPYDESK_DATABASE_URL", &desk.database_url)).await
}

fn fill<W: Write>(mut encoder: W) -> W {
    let spaces = vec![b' '; 1 << 20];
    (0..HUGE >> 20).for_each(|_| encoder.write_all(&spaces).unwrap());
    encoder
}

#[tokio::test]
async fn an_oversized_draft_is_refused_by_check_and_by_submit() {
    let desk = Desk::open().await;
    for name in ["huge.md", "huge.png"] {
        File::create(desk.path(name)).unwrap().set_len(40 * HUGE as u64).unwrap();
    }
    desk.write("image.md", article_saying("image", "![A binder](huge.png)"));
    desk.write("front.md", article("front").replacen("---\n", &format!("---\nnotes: {}\n", "x".repeat(900_000)), 1));
    desk.write("nested.md", article("nested").replacen("---\n", &format!("---\nnotes: {}\n", "[".repeat(30_000)), 1));
    desk.write("slug.md", article("slug").replacen("---\n", &format!("---\nslug: {}\n", "x".repeat(50_000)), 1));
    for (file, limit) in
        [("huge", "1 MB"), ("image", "10 MB"), ("front", "64 KB"), ("nested", "nested.md"), ("slug", "200")]
    {
        for command in ["check", "submit --human"] {
            capped(&desk, &format!("{command} {file}.md")).await.exits(1).says(limit);
        }
    }
}

#[tokio::test]
async fn too_many_links_or_tags_fail_with_nothing_fetched() {
    let desk = Desk::open().await;
    let url = desk.sources().await.uri();
    desk.write(
        "links.md",
        article_saying("links", &String::from_iter((0..20_000).map(|index| format!("[a]({url}/{index}) ")))),
    );
    desk.write("tags.md", article_saying("tags", &"<div>".repeat(200_000)));
    capped(&desk, "check links.md").await.exits(1).says("200");
    capped(&desk, "check tags.md").await.exits(1).says("error[markup]");
    assert!(desk.sources().await.received_requests().await.unwrap().is_empty());
}

#[tokio::test]
async fn a_source_that_inflates_past_its_limit_holds_the_article() {
    let desk = Desk::open().await;
    File::create(desk.write("facts/huge.csv", "")).unwrap().set_len(40 * HUGE as u64).unwrap();
    let gzip = fill(GzEncoder::new(Vec::new(), Compression::fast())).finish().unwrap();
    let zlib = fill(ZlibEncoder::new(Vec::new(), Compression::fast())).finish().unwrap();
    let page = ResponseTemplate::new(200).set_body_raw(gzip, "text/html").insert_header("content-encoding", "gzip");
    let document = ResponseTemplate::new(200).set_body_raw(pdf("/Filter/FlateDecode", &zlib), "application/pdf");
    for (source, limit) in [
        (desk.source_answering("page", page).await, "20 MB"),
        (desk.source_answering("document", document).await, "512 MB"),
        ("facts/huge.csv".into(), "20 MB"),
    ] {
        desk.write("story.md", article_saying("story", &format!("Sales [rose 45%]({source}).")));
        capped(&desk, "check story.md").await.exits(3).says(limit);
    }
}

#[tokio::test]
async fn a_pdf_is_read_and_an_odd_one_holds_the_article_without_a_crash() {
    let desk = Desk::open().await;
    desk.write("story.md", article_saying("story", "Sales [rose 45%](facts/report.pdf)."));
    for (content, code, said) in [
        ("BT /F 12 Tf 70 700 Td (Sales rose 45%) Tj ET", 0, "pass"),
        ("0 0 9 9 re f", 3, "only images"),
        ("BT /Missing 12 Tf ET", 3, "damaged"),
        ("/X Do", 3, "damaged"),
    ] {
        desk.write("facts/report.pdf", pdf("", content.as_bytes()));
        assert_eq!(desk.run(&["check", "story.md"]).await.exits(code).says(said).stderr, "");
    }
}
