//! What the bearer of a token may do. Whatever a token does not name is denied.

pub mod browsing;
pub mod exposure;

use serde::{Deserialize, Serialize};
use strum::{Display, EnumString};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, Display, EnumString)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Right {
    /// Call models through the gateway.
    Call,
    /// Ask how much room the quota has.
    Quota,
    /// Read pages on the web through the pipeline's fetcher.
    Sources,
    Facts,
    /// Have a draft checked, which fetches its links.
    Check,
    Submit,
    /// See the state and findings of the task's own articles.
    Status,
    /// Approve, reject, waive, retry, and accept drift.
    Review,
    Edit,
    Retract,
    /// Freeze and thaw.
    Freeze,
}

impl Right {
    pub const OF_AGENTS: [Self; 7] =
        [Self::Call, Self::Quota, Self::Sources, Self::Facts, Self::Check, Self::Submit, Self::Status];
    pub const OF_PEOPLE: [Self; 4] = [Self::Review, Self::Edit, Self::Retract, Self::Freeze];

    /// Whether it changes what the destinations show, and so needs each of them too.
    pub fn reaches_readers(self) -> bool {
        matches!(self, Self::Submit | Self::Review | Self::Edit | Self::Retract)
    }
}

/// What a token lacks for a request.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Lack {
    pub rights: Vec<Right>,
    pub destinations: Vec<String>,
}

impl Lack {
    /// `None` if a token with `grants` and `allowed` destinations has `right`, for all of `destinations`.
    pub fn of(grants: &[String], allowed: &[String], right: Right, destinations: &[&str]) -> Option<Self> {
        let rights = Vec::from_iter((!grants.contains(&right.to_string())).then_some(right));
        let destinations: Vec<_> =
            destinations.iter().map(|name| (*name).to_owned()).filter(|name| !allowed.contains(name)).collect();
        (!rights.is_empty() || !destinations.is_empty()).then_some(Self { rights, destinations })
    }

    /// The missing part, as `token create` takes it.
    pub fn flags(&self) -> String {
        let rights = self.rights.iter().map(|right| format!("--grant {right}"));
        rights.chain(self.destinations.iter().map(|name| format!("--destination {name}"))).collect::<Vec<_>>().join(" ")
    }
}

impl std::fmt::Display for Lack {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let rights = self.rights.iter().map(|right| format!("the grant `{right}`"));
        let destinations = self.destinations.iter().map(|name| format!("the destination `{name}`"));
        f.write_str(&rights.chain(destinations).collect::<Vec<_>>().join(" and "))
    }
}
