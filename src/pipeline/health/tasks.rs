//! Are the agents still at work, and behind their brakes?

use anyhow::Result;
use serde::Serialize;

use super::{Ailment, Health};
use crate::config::agents::Task;
use crate::domain::grant::exposure::Exposure;
use crate::pipeline::Site;
use crate::pipeline::runs::{self, TaskHealth};
use crate::pipeline::tokens::{self, grants};
use crate::sandbox;

#[derive(Clone, Debug, Serialize)]
pub struct TaskStatus {
    #[serde(flatten)]
    pub activity: TaskHealth,
    pub sandbox: bool,
    pub network: bool,
    /// Of its runs or of one of its standing tokens, whichever has most of the three powers.
    pub rule_of_two: Exposure,
    pub accepted_risk: Option<String>,
}

pub(super) async fn examine(site: &Site, health: &mut Health) -> Result<()> {
    let (settings, tokens) = (&site.settings, tokens::of_agents(site).await?);
    for activity in runs::health(site).await? {
        let (name, task) = (&activity.task, settings.task(&activity.task)?);
        if activity.is_quiet {
            let since = activity.last_success.map_or("yet".into(), |at| format!("since {}", site.calendar.show(at)));
            let help = "see how its last run ended, and that its scheduler still starts it";
            health.fault(Ailment::Quiet, format!("the task `{name}` has had no success {since}"), help);
        }
        if !activity.checks_the_model {
            health.notes.push(format!("the model check is off for the task `{name}`, which has models = \"any\""));
        }
        examine_sandbox(site, name, task, health).await?;

        let standing = tokens.iter().filter(|terms| terms.holder == *name);
        let standing = standing.map(|terms| grants::exposure_of_token(settings, &terms.grants));
        let of_runs = grants::exposure_of_runs(settings, task);
        let rule_of_two = standing.fold(of_runs, |most, next| if next.count() > most.count() { next } else { most });
        if let Err(denial) = grants::rule_of_two(name, task, &rule_of_two) {
            health.fault(Ailment::Sandbox, denial.message, denial.repair);
        }
        let (sandbox, network) = (task.sandbox, task.network || !task.sandbox);
        let accepted_risk = task.accepted_risk().map(str::to_owned);
        health.tasks.push(TaskStatus { activity, sandbox, network, rule_of_two, accepted_risk });
    }
    Ok(())
}

async fn examine_sandbox(site: &Site, name: &str, task: &Task, health: &mut Health) -> Result<()> {
    if !task.sandbox {
        health
            .notes
            .push(format!("the task `{name}` has sandbox = false, so its agent can do all that this account can"));
        return Ok(());
    }
    if task.network {
        health
            .notes
            .push(format!("the task `{name}` has network = true, so its agent can reach what this machine can"));
    }
    // Making a sandbox takes longer than all the rest, so that is tried only after a run failed to.
    let possible = match runs::sandbox_record(site, name).await? {
        record if record.failed_last_time => sandbox::probe().await,
        record if record.has_ever_started => sandbox::bubblewrap().map(drop),
        _ => Ok(()),
    };
    if let Err(impossible) = possible {
        health.fault(Ailment::Sandbox, format!("the task `{name}` cannot run: {}", impossible.cause), impossible.help);
    }
    Ok(())
}
