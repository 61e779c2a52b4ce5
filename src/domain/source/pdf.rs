//! The text of a PDF.

use std::panic::catch_unwind;

use super::{Unreadable, data};

pub fn text(bytes: &[u8]) -> Result<String, Unreadable> {
    let unreadable = |why: &str| Unreadable::Unavailable(format!("the PDF {why}"));
    match catch_unwind(|| pdf_extract::extract_text_from_mem(bytes)) {
        Ok(Ok(text)) if text.contains(char::is_alphanumeric) => Ok(data::plain(&text)),
        Ok(Ok(_)) => Err(unreadable("has no text, only images")),
        Ok(Err(_)) | Err(_) => Err(unreadable("is damaged or encrypted")),
    }
}
