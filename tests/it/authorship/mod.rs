//! Who wrote an article.

mod attribution;
mod evidence;
mod responses;
mod revisions;
pub mod sample;
pub mod wire;

use chrono::DateTime;
use copydesk::domain::authorship::attribution::Records;
use copydesk::domain::authorship::response::Format;
use copydesk::domain::authorship::{Author, Kind, fingerprint};

pub const FORMATS: [Format; 4] = [Format::Chat, Format::Responses, Format::Messages, Format::Gemini];

/// The record of what each model said, in order.
fn records(outputs: &[(&str, &str)]) -> Records {
    let mut records = Records::default();
    for (order, (model, output)) in (0..).zip(outputs) {
        records.add(
            &Author::new(Kind::Recorded, *model),
            (DateTime::UNIX_EPOCH, order),
            fingerprint::of_output(output),
        );
    }
    records
}
