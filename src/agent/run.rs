//! One run of an agent: the gate, the lock, the gateway, the command, and the record.

use std::path::Path;
use std::time::Duration;

use anyhow::Result;
use tokio::process::Command;

use super::environment::{self, Environment};
use super::lock::{HOLDERS_VARIABLE, Lock};
use super::process::{Ending, GRACE, Group, Interruptions, Invocation};
use crate::config::agents::Task;
use crate::domain::stop::Stop;
use crate::pipeline::runs::{self, Conduct, Outcome, Report, Started};
use crate::pipeline::tokens::grants;
use crate::pipeline::{Site, database, gate};
use crate::sandbox::{self, Impossible, Plan, Sandbox};
use crate::server::gateway::{self, Gateway};
use crate::server::{self, Address, Listener, mcp};

/// Runs `agent` for the task called `name`. `recovered` hears of earlier runs that were killed.
pub async fn run(site: &Site, name: &str, agent: &Invocation, recovered: impl FnMut(Report)) -> Result<Report> {
    let task = site.settings.task(name)?;
    let inherited = environment::inherited(&site.settings, task)?;
    let exposure = grants::exposure_of_runs(&site.settings, task);
    if let Err(denial) = grants::rule_of_two(name, task, &exposure) {
        return Err(Stop::Refused(denial.to_string()).into());
    }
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
        let started = runs::begin(self.site, self.name, self.lock.holder.id, self.room, term).await?;
        let supervised = self.supervise(&started).await;
        let conduct = match &supervised {
            Ok(conduct) => conduct.clone(),
            Err(error) => Conduct { cut: Some((Outcome::Crashed, format!("{error:#}"))), ..Conduct::default() },
        };
        let report = runs::conclude(self.site, &started.run, Some(self.room), conduct).await?;
        supervised.map(|_| report)
    }

    async fn supervise(&self, started: &Started) -> Result<Conduct> {
        let gateway = Gateway::new(self.site, Some(started.run.id), gateway::keys_from_the_environment()?)?;
        if let Some(fault) = gateway.faults(self.name).next() {
            return Err(Stop::Usage(format!("{fault}; set it, or list the task's own `providers`")).into());
        }
        let interruptions = Interruptions::listen()?;
        let plan = self.task.sandbox.then(|| self.plan()).transpose()?;
        let hint = plan.as_ref().map(Plan::hint);
        let (mut group, listener) = match plan {
            Some(plan) => self.start_sandboxed(started, plan).await?,
            None => {
                let listener = Listener::bind(&Address::loopback(0)).await?;
                (Group::start(self.command(self.agent, started, &listener.address, &started.drafts)?)?, listener)
            }
        };
        let routes = server::agent_routes(&gateway, Some(started.tray.clone()));
        // An agent that is refused gets a moment to save its work and leave by itself.
        let cut_off = async {
            gateway.cut_off().await;
            tokio::time::sleep(GRACE).await;
        };
        let ending = tokio::select! {
            ending = group.watch(self.task.time_limit, interruptions, cut_off) => ending?,
            Err(error) = listener.serve(routes) => return Err(error),
        };
        drop(group);
        if let Some(hint) = hint.filter(|_| matches!(ending, Ending::Exited(status) if !status.success())) {
            eprintln!("note: {hint}");
        }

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

    fn plan(&self) -> Result<Plan> {
        let words = [&self.agent.program].into_iter().chain(&self.agent.arguments).cloned().collect();
        let database = database::socket(self.site);
        Plan::of(&self.site.settings, self.task, database.as_deref(), &std::env::current_dir()?, words)
    }

    /// Starts the agent in a sandbox, and records whether this machine can make one.
    async fn start_sandboxed(&self, started: &Started, plan: Plan) -> Result<(Group, Listener)> {
        let sandbox = Sandbox::new(plan)?;
        let listener = Listener::bind(&sandbox.door().map_or(Address::loopback(0), Address::Socket)).await?;
        let address = if sandbox.door().is_some() { &Address::loopback(sandbox::PORT) } else { &listener.address };
        let start = async {
            let (program, arguments) = sandbox.command(&started.drafts)?;
            let bubblewrap = Invocation { program, arguments, ..*self.agent };
            Group::start_in(sandbox, self.command(&bubblewrap, started, address, sandbox::DRAFTS.as_ref())?).await
        };
        match start.await {
            Ok(group) => runs::record_sandbox(self.site, self.name, true).await.map(|()| (group, listener)),
            Err(error) if error.is::<Impossible>() => {
                runs::record_sandbox(self.site, self.name, false).await?;
                let or_else = "to go without, set `sandbox = false` and give a reason in `accept_risk`";
                Err(Stop::Usage(format!("{error}; {or_else} under [tasks.{}]", self.name)).into())
            }
            Err(error) => Err(error),
        }
    }

    /// `invocation`, with all that the agent is given. The agent finds the gateway and its folder at the last two.
    fn command(&self, invocation: &Invocation, started: &Started, gateway: &Address, drafts: &Path) -> Result<Command> {
        let mut command = invocation.command();
        command
            .env_clear()
            .envs(&self.inherited)
            .envs(environment::for_gateway(&self.site.settings, self.task, &gateway.to_string(), &started.token)?)
            .env("COPYDESK_MCP", format!("{gateway}{}", mcp::PATH))
            .env("COPYDESK_DRAFTS", drafts)
            .env("COPYDESK_TASK", self.name)
            .env("COPYDESK_ROOM", self.room.to_string())
            .env(HOLDERS_VARIABLE, self.lock.inheritance());
        Ok(command)
    }
}
