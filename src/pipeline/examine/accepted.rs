//! The committed file of findings that a person has accepted, for `check` without a database.

use std::collections::BTreeMap;
use std::io::ErrorKind;
use std::path::Path;

use toml::Spanned;

use crate::domain::span::Lines;
use crate::domain::stop::Stop;

pub const FILE_NAME: &str = "copydesk-accepted.toml";

/// Reasons by finding id.
#[derive(Debug, Default)]
pub struct Accepted(BTreeMap<String, Spanned<String>>);

impl Accepted {
    /// Reads the file that was `named`, or else the usual one in `root` if it is there.
    pub fn read(named: Option<&Path>, root: &Path) -> Result<Self, Stop> {
        let path = named.map_or_else(|| root.join(FILE_NAME), Path::to_owned);
        let bytes = match std::fs::read(&path) {
            Ok(bytes) => bytes,
            Err(error) if named.is_none() && error.kind() == ErrorKind::NotFound => return Ok(Self::default()),
            Err(error) => return Err(Stop::Usage(format!("cannot read {}: {error}", path.display()))),
        };
        let text = encoding_rs::UTF_8.decode(&bytes).0;
        let fault = |offset, why: &str| {
            let place = format!("{}:{}", path.display(), Lines::of(&text).number(offset));
            Stop::Usage(format!("{place}: {why}; write each finding as `ID = \"why it is acceptable\"`"))
        };
        let reasons: BTreeMap<String, Spanned<String>> =
            toml::from_str(&text).map_err(|error| fault(error.span().map_or(0, |span| span.start), error.message()))?;
        match reasons.values().find(|reason| reason.get_ref().trim().is_empty()) {
            Some(empty) => Err(fault(empty.span().start, "the reason is empty")),
            None => Ok(Self(reasons)),
        }
    }

    pub fn reason_for(&self, id: &str) -> Option<&str> {
        self.0.get(id).map(|reason| reason.get_ref().as_str())
    }
}
