//! Are the agents still at work, and behind their brakes?

use anyhow::Result;
use serde::Serialize;

use super::{Ailment, Health};
use crate::pipeline::Site;
use crate::pipeline::runs::{self, TaskHealth};

#[derive(Clone, Debug, Serialize)]
pub struct TaskStatus {
    #[serde(flatten)]
    pub activity: TaskHealth,
}

pub(super) async fn examine(site: &Site, health: &mut Health) -> Result<()> {
    for activity in runs::health(site).await? {
        let task = &activity.task;
        if activity.is_quiet {
            let since = activity.last_success.map_or("yet".into(), |at| format!("since {}", site.calendar.show(at)));
            let help = "see how its last run ended, and that its scheduler still starts it";
            health.fault(Ailment::Quiet, format!("the task `{task}` has had no success {since}"), help);
        }
        if !activity.checks_the_model {
            health.notes.push(format!("the model check is off for the task `{task}`, which has models = \"any\""));
        }
        health.tasks.push(TaskStatus { activity });
    }
    Ok(())
}
