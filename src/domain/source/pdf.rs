//! The text of a PDF. The library panics on odd files and recurses on circular ones, so both are contained here.

use std::cell::Cell;
use std::panic::{self, catch_unwind};
use std::sync::Once;

use pdf_extract::content::Content;
use pdf_extract::{Dictionary, Document, Object};

use super::{Unreadable, data};

/// How deep pages and forms may nest. Beyond it they go round in a circle.
const DEEPEST: usize = 32;

pub fn text(bytes: &[u8]) -> Result<String, Unreadable> {
    let unreadable = |why: &str| Unreadable::Unavailable(format!("the PDF {why}"));
    let extracted = quietly(|| {
        let document = Document::load_mem(bytes).ok()?;
        is_finite(&document).then(|| pdf_extract::extract_text_from_mem(bytes).ok())?
    });
    match extracted {
        Some(text) if text.contains(char::is_alphanumeric) => Ok(data::plain(&text)),
        Some(_) => Err(unreadable("has no text, only images")),
        None => Err(unreadable("is damaged or encrypted")),
    }
}

/// A panic inside `work` is an answer, not a crash, so it is not printed.
fn quietly<T>(work: impl FnOnce() -> Option<T> + panic::UnwindSafe) -> Option<T> {
    thread_local!(static IS_EXPECTED: Cell<bool> = const { Cell::new(false) });
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let print = panic::take_hook();
        panic::set_hook(Box::new(move |panic| {
            if !IS_EXPECTED.get() {
                print(panic);
            }
        }));
    });
    IS_EXPECTED.set(true);
    let result = catch_unwind(work);
    IS_EXPECTED.set(false);
    result.ok().flatten()
}

/// An overflowing stack cannot be caught.
fn is_finite(document: &Document) -> bool {
    let mut steps = 0..100_000;
    document.page_iter().all(|page| {
        let lineage =
            std::iter::successors(document.get_dictionary(page).ok(), |node| entry(document, node, b"Parent"));
        let lineage: Vec<_> = lineage.take(DEEPEST).collect();
        let resources = lineage.iter().find_map(|node| entry(document, node, b"Resources"));
        let content = || document.get_page_content(page).unwrap_or_default();
        lineage.len() < DEEPEST && resources.is_none_or(|it| forms_end(document, &content, it, 0, &mut steps))
    })
}

fn forms_end(
    document: &Document,
    content: &dyn Fn() -> Vec<u8>,
    resources: &Dictionary,
    depth: usize,
    steps: &mut std::ops::Range<usize>,
) -> bool {
    let Some(forms) = entry(document, resources, b"XObject") else { return true };
    let operations = Content::decode(&content()).map(|content| content.operations).unwrap_or_default();
    let drawn = operations.iter().filter(|operation| operation.operator == "Do");
    let mut drawn =
        drawn.filter_map(|it| forms.get_deref(it.operands.first()?.as_name().ok()?, document).ok()?.as_stream().ok());
    drawn.all(|form| {
        let content = || form.decompressed_content().unwrap_or_else(|_| form.content.clone());
        let resources = entry(document, &form.dict, b"Resources").unwrap_or(resources);
        depth < DEEPEST && steps.next().is_some() && forms_end(document, &content, resources, depth + 1, steps)
    })
}

fn entry<'a>(document: &'a Document, of: &'a Dictionary, key: &[u8]) -> Option<&'a Dictionary> {
    of.get_deref(key, document).and_then(Object::as_dict).ok()
}
