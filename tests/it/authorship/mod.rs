//! Who wrote an article.

mod attribution;
mod evidence;
mod responses;
pub mod sample;
pub mod wire;

use copydesk::domain::authorship::response::Format;

pub const FORMATS: [Format; 4] = [Format::Chat, Format::Responses, Format::Messages, Format::Gemini];
