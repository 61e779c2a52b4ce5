//! The text of a PDF.

use super::{Unreadable, data};

pub fn text(bytes: &[u8]) -> Result<String, Unreadable> {
    let unreadable = |why: &str| Unreadable::Unavailable(format!("the PDF {why}"));
    match pdf_extract::extract_text_from_mem(bytes) {
        Ok(text) if text.contains(char::is_alphanumeric) => Ok(data::plain(&text)),
        Ok(_) => Err(unreadable("has no text, only images")),
        Err(_) => Err(unreadable("is damaged or encrypted")),
    }
}
