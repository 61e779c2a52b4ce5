//! What a drill found.

use serde::{Deserialize, Serialize};
use strum::{Display, EnumIter};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Display, EnumIter)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Brake {
    LimitZero,
    FullWeek,
    InventedFigure,
    HeadlineNumber,
    WrongModel,
    FakeKey,
    ScriptTag,
    SkippedState,
    StaleApproval,
    SpentCap,
    Sandbox,
    /// Not a brake but the control: brakes that stop everything prove nothing.
    SoundArticle,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Showing {
    Ok,
    /// It did not brake, or it could not be tried.
    Failed,
    #[serde(rename = "not in use")]
    #[strum(serialize = "not in use")]
    NotInUse,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Trial {
    pub brake: Brake,
    pub result: Showing,
    /// What was seen.
    pub detail: String,
}

/// The names of the brakes that failed, if any did.
pub fn failures(trials: &[Trial]) -> Option<String> {
    let failed: Vec<_> =
        trials.iter().filter(|trial| trial.result == Showing::Failed).map(|trial| trial.brake.to_string()).collect();
    (!failed.is_empty()).then(|| failed.join(", "))
}
