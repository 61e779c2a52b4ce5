//! One run of an agent: the gate, the lock, the gateway, the command, and the record.

use std::time::Duration;

use anyhow::Result;
use tokio::process::Command;

use super::environment::{self, Environment};
use super::lock::{HOLDERS_VARIABLE, Lock};
use super::process::{Ending, GRACE, Group, Invocation};
use crate::config::agents::Task;
use crate::domain::stop::Stop;
use crate::pipeline::runs::{self, Conduct, Outcome, Report, Started};
use crate::pipeline::{Site, gate};
use crate::server::gateway::{self, Gateway};
use crate::server::{self, Address, Listener};

/// Runs `agent` for the task called `name`. `recovered` hears of earlier runs that were killed.
pub async fn run(site: &Site, name: &str, agent: &Invocation, recovered: impl FnMut(Report)) -> Result<Report> {
    let task = site.settings.task(name)?;
    let inherited = environment::inherited(&site.settings, task)?;
    let lock = match Lock::take(site, name, task.time_limit, Duration::ZERO).await? {
        Ok(lock) => lock,
        Err(holder) => return decline(site, name, Outcome::Busy, &holder).await,
    };
    runs::recover(site).await?.into_iter().for_each(recovered);
    let gate = gate::gate(site).await?;
    let report = match &gate.reason {
        Some(reason) => decline(site, name, Outcome::Refused, reason).await,
        None => Run { site, name, task, agent, lock: &lock, room: gate.room, inherited }.perform().await,
    };
    lock.release().await;
    report
}

async fn decline(site: &Site, task: &str, outcome: Outcome, why: &str) -> Result<Report> {
    Ok(Report { run: runs::decline(site, task, outcome, why).await?, receipts: Vec::new() })
}

/// A run that the gate has let through.
struct Run<'a> {
    site: &'a Site,
    name: &'a str,
    task: &'a Task,
    agent: &'a Invocation,
    lock: &'a Lock,
    room: u32,
    inherited: Environment,
}

impl Run<'_> {
    async fn perform(&self) -> Result<Report> {
        let term = self.task.time_limit.saturating_add(GRACE);
        let started = runs::begin(self.site, self.name, self.lock.holder.id, term).await?;
        let supervised = self.supervise(&started).await;
        let conduct = match &supervised {
            Ok(conduct) => conduct.clone(),
            Err(error) => Conduct { cut: Some((Outcome::Crashed, format!("{error:#}"))), ..Conduct::default() },
        };
        let report = runs::conclude(self.site, &started.run, Some(self.room), conduct).await?;
        supervised.map(|_| report)
    }

    async fn supervise(&self, started: &Started) -> Result<Conduct> {
        let gateway = Gateway::new(self.site, Some(started.run.id), &gateway::keys_from_the_environment()?)?;
        if let Some(fault) = gateway.faults(self.name).next() {
            return Err(Stop::Usage(format!("{fault}; set it, or list the task's own `providers`")).into());
        }
        let listener = Listener::bind(&Address::loopback(0)).await?;
        let mut group = Group::start(self.command(started, &listener.address)?)?;
        // An agent that is refused gets a moment to save its work and leave by itself.
        let cut_off = async {
            gateway.cut_off().await;
            tokio::time::sleep(GRACE).await;
        };
        let ending = tokio::select! {
            ending = group.watch(self.task.time_limit, cut_off) => ending?,
            Err(error) = listener.serve(server::agent_routes(&gateway)) => return Err(error),
        };
        drop(group);

        let mut conduct = gateway.close().await;
        conduct.cut = conduct.cut.or_else(|| match ending {
            Ending::Exited(status) if !status.success() => {
                Some((Outcome::Crashed, format!("the command ended with {status}")))
            }
            Ending::TimedOut => {
                let limit = humantime::format_duration(self.task.time_limit);
                Some((Outcome::TimedOut, format!("it reached its time_limit of {limit}")))
            }
            Ending::Interrupted => Some((Outcome::Crashed, "copydesk was told to stop".to_owned())),
            Ending::Exited(_) | Ending::Stopped => None,
        });
        Ok(conduct)
    }

    /// The agent's command, with everything that it is given.
    fn command(&self, started: &Started, gateway: &Address) -> Result<Command> {
        let mut command = self.agent.command();
        command
            .env_clear()
            .envs(&self.inherited)
            .envs(environment::for_gateway(&self.site.settings, self.task, &gateway.to_string(), &started.token)?)
            .env("COPYDESK_DRAFTS", &started.drafts)
            .env("COPYDESK_TASK", self.name)
            .env("COPYDESK_ROOM", self.room.to_string())
            .env(HOLDERS_VARIABLE, self.lock.inheritance());
        Ok(command)
    }
}
