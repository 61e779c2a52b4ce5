use std::fs::File;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};

use copydesk::domain::article::image;
use copydesk::drafts;
use rustix::fs::{CWD, FileType, Mode, mknodat};
use wiremock::MockServer;

use super::{Folder, LOOPBACK, article, gist, page, serve};

const PNG: &[u8] = b"\x89PNG\r\n\x1a\n and so on";

fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(bytes).collect()
}

fn names(paths: Vec<PathBuf>, root: &Path) -> Vec<String> {
    paths.iter().map(|path| path.strip_prefix(root).unwrap().display().to_string()).collect()
}

#[tokio::test]
async fn a_file_as_people_save_it_gets_the_verdict_of_the_clean_one() {
    let server = MockServer::start().await;
    let url = serve(&server, "/port", page("The port handled 412 ships.")).await;
    let folder = Folder::with_settings(LOOPBACK);
    for (ships, verdict) in [(412, "pass"), (413, "fail figures:absent")] {
        let body = format!("\nThe port of Gijón handled [{ships} ships]({url}).\n");
        let clean = format!("---\ntitle: Harbour traffic\n---\n{body}");
        let variants = [
            clean.clone().into_bytes(),
            format!("\u{feff}{clean}").into_bytes(),
            clean.replace('\n', "\r\n").into_bytes(),
            clean.replace('\n', "\r").into_bytes(),
            utf16(&clean.replace('\n', "\r\n"), u16::to_le_bytes),
            utf16(&clean, u16::to_be_bytes),
            format!("+++\ntitle = \"Harbour traffic\"\n+++\n{body}").into_bytes(),
            format!("\n \n{clean}").into_bytes(),
            clean.replace("title:", "Title:").replace("---\n", "--- \n").into_bytes(),
            format!("# Harbour traffic\n{body}").into_bytes(),
        ];
        for variant in variants {
            assert_eq!(gist(&folder.report(&variant)), verdict, "{:?}", String::from_utf8_lossy(&variant));
        }
    }
}

#[test]
fn bytes_that_are_not_utf8_are_refused_with_their_line() {
    let report = Folder::empty().report(b"# Puerto\n\nGij\xf3n\n");
    assert_eq!((&report["verdict"], &report["findings"][0]["line"]), (&"invalid".into(), &3.into()));
}

#[test]
fn a_huge_file_is_refused_without_being_read() {
    let folder = Folder::empty();
    let path = folder.path().join("huge.md");
    File::create(&path).unwrap().set_len(1 << 36).unwrap();
    assert!(drafts::read(&path).unwrap_err().message.contains("limit of 1 MB"));
}

#[test]
fn a_folder_yields_its_articles_and_no_leftovers() {
    let folder = Folder::empty();
    let leftovers =
        [".a.md", ".git/x.md", "a.md~", "#a.md#", "~$a.md", "a.md.swp", "_index.md", "a.report.txt", "a.png"];
    for name in ["b.MD", "a.md", "2026-01-02-trip/index.md", "c.markdown"].into_iter().chain(leftovers) {
        folder.write(name, "# T");
    }
    let found = drafts::find(&[folder.path().to_owned(), folder.path().join("a.md")]).unwrap();
    assert_eq!(drafts::read(&found[0]).unwrap().article.slug, "trip");
    assert_eq!(names(found, folder.path()), ["2026-01-02-trip/index.md", "a.md", "b.MD", "c.markdown"]);
}

#[test]
fn an_agents_links_and_pipes_are_reported_and_never_followed() {
    let folder = Folder::empty();
    let private = folder.write("private/notes.md", "# Private");
    let inbox = folder.write("inbox/sound.md", "# Sound").with_file_name("");
    symlink(&private, inbox.join("link.md")).unwrap();
    symlink(private.parent().unwrap(), inbox.join("more")).unwrap();
    mknodat(CWD, inbox.join("pipe.md"), FileType::Fifo, Mode::RUSR, 0).unwrap();

    assert_eq!(names(drafts::find_untrusted(&inbox).unwrap(), &inbox), ["link.md", "more", "pipe.md", "sound.md"]);
    let refusal = |name: &str| drafts::read_untrusted(&inbox, &inbox.join(name)).unwrap_err().message;
    for name in ["link.md", "more", "more/notes.md"] {
        assert!(refusal(name).contains("symbolic link"), "{name}");
    }
    assert!(refusal("pipe.md").contains("not a regular file"));
    assert!(refusal("../private/notes.md").contains("outside"));
    assert_eq!(drafts::read_untrusted(&inbox, &inbox.join("sound.md")).unwrap().article.slug, "sound");
}

#[test]
fn images_beside_a_draft_are_part_of_its_hash() {
    let folder = Folder::empty();
    let path = folder.write("a.md", article("![A](./img/a%20b.png) <img src='img/a b.png'> ![Root](/logo.png)"));
    folder.write("img/a b.png", PNG);
    let draft = drafts::read(&path).unwrap();
    assert_eq!(draft.images.iter().map(|image| image.path.as_str()).collect::<Vec<_>>(), ["img/a b.png"]);

    folder.write("img/a b.png", [PNG, b"!"].concat());
    assert_ne!(drafts::read(&path).unwrap().sha256(), draft.sha256());
}

#[test]
fn an_image_that_is_missing_or_above_the_folder_fails_markup() {
    let folder = Folder::empty();
    folder.write("above.png", PNG);
    folder.write("post/here.png", PNG);
    folder.write("post/a.md", article("![](here.png) ![](gone.png) ![](../above.png) ![](%2e%2e/above.png)"));
    let report = folder.check(&["--format=json", "post"]).reports().remove(0);
    assert_eq!(gist(&report), "fail markup:image markup:image markup:image");
}

#[test]
fn only_real_raster_images_within_the_limits_travel() {
    let folder = Folder::empty();
    let refusal = |body: &str| drafts::read(&folder.write("a.md", article(body))).unwrap_err().message;
    let sparse = |name: &str, length: usize| {
        File::options().write(true).open(folder.write(name, PNG)).unwrap().set_len(length as u64).unwrap();
        format!("![]({name})")
    };
    folder.write("drawing.png", "<svg></svg>");
    symlink(folder.write("page.html", PNG), folder.path().join("link.png")).unwrap();

    assert!(refusal("![](drawing.png)").contains("not a PNG"));
    assert!(refusal("![](page.html)").contains("not a PNG"));
    assert!(refusal("![](link.png)").contains("symbolic link"));
    assert!(refusal(&sparse("big.png", image::MAX_BYTES + 1)).contains("limit of 10 MB"));
    for (count, length) in [(image::MAX_COUNT + 1, 20), (6, image::MAX_BYTES)] {
        let body: String = (0..count).map(|index| sparse(&format!("{index}.png"), length)).collect();
        assert!(refusal(&body).contains("50 files or 50 MB"));
    }
}
