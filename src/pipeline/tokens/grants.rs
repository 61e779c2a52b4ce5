//! What an agent's token allows under the settings as they are now.

use serde::Serialize;

use super::{Agent, Kind, Terms};
use crate::config::agents::Task;
use crate::config::{FILE_NAME, Settings};
use crate::domain::grant::exposure::{Exposure, Reach, usual_rights};
use crate::domain::grant::{Lack, Right};
use crate::domain::stop::Stop;

/// A "no" that a program can read, and a person can act on.
#[derive(Clone, Debug, Serialize, thiserror::Error)]
#[error("{message}; {repair}")]
pub struct Denial {
    /// `missing_grant` or `rule_of_two`.
    pub code: &'static str,
    pub message: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub missing: Option<Lack>,
    pub repair: String,
}

fn reach_of_any(settings: &Settings) -> Reach {
    Reach { publishes_unreviewed: !settings.approval.required, ..Reach::default() }
}

fn rights_in(grants: &[String]) -> Vec<Right> {
    grants.iter().filter_map(|name| name.parse().ok()).collect()
}

/// What the task's runs have, whatever their token allows.
fn reach_of_runs(settings: &Settings, task: &Task) -> Reach {
    Reach {
        has_no_sandbox: !task.sandbox,
        has_network: task.network,
        has_belongings: !(task.nothing_private || task.read.is_empty() && task.env.is_empty()),
        ..reach_of_any(settings)
    }
}

fn rights_of_runs(settings: &Settings, task: &Task) -> Vec<Right> {
    task.grants.clone().unwrap_or_else(|| usual_rights(reach_of_runs(settings, task)))
}

pub fn exposure_of_runs(settings: &Settings, task: &Task) -> Exposure {
    Exposure::of(reach_of_runs(settings, task), &rights_of_runs(settings, task))
}

/// Of a standing token. What else its bearer can reach is out of copydesk's sight.
pub fn exposure_of_token(settings: &Settings, grants: &[String]) -> Exposure {
    Exposure::of(reach_of_any(settings), &rights_in(grants))
}

/// Refuses an agent of the task called `name` that has all three powers, unless the settings accept that.
pub fn rule_of_two(name: &str, task: &Task, exposure: &Exposure) -> Result<(), Box<Denial>> {
    if !exposure.has_all_three() || task.accepted_risk().is_some() {
        return Ok(());
    }
    let if_harmless = match exposure.private_data == [Exposure::BELONGINGS] {
        true => "set `nothing_private = true` if what it lists holds no secret, ",
        false => "",
    };
    Err(Box::new(Denial {
        code: "rule_of_two",
        message: format!("the task `{name}` breaks the rule of two: it {exposure}"),
        missing: None,
        repair: format!(
            "take one of the three away, {if_harmless}or write why you accept this as `accept_risk = \"…\"` under \
             [tasks.{name}] in {FILE_NAME}"
        ),
    }))
}

fn all_destinations(settings: &Settings) -> Vec<&'static str> {
    settings.destinations().iter().map(|destination| destination.name()).collect()
}

impl Terms {
    /// Those of a run of the task called `name`.
    pub fn of_a_run(settings: &Settings, name: &str) -> Result<Self, Stop> {
        let task = settings.task(name)?;
        let everywhere = || all_destinations(settings).into_iter().map(Into::into).collect();
        let destinations = task.destinations.clone().unwrap_or_else(everywhere);
        Self::new(Kind::Run, name).allowing(settings, &rights_of_runs(settings, task), &destinations)
    }

    /// With no `rights` named, an agent gets the gateway and the gate, and a person gets what the desk offers.
    pub fn granting(self, settings: &Settings, rights: &[Right], destinations: &[String]) -> Result<Self, Stop> {
        let everywhere: Vec<_> = all_destinations(settings).into_iter().map(Into::into).collect();
        match (self.kind, rights, destinations) {
            (Kind::Person, [], []) => self.allowing(settings, &Right::OF_PEOPLE, &everywhere),
            (Kind::Person, [], _) => self.allowing(settings, &Right::OF_PEOPLE, destinations),
            (_, [], _) => self.allowing(settings, &[Right::Call, Right::Quota], destinations),
            _ => self.allowing(settings, rights, destinations),
        }
    }

    fn allowing(self, settings: &Settings, rights: &[Right], destinations: &[String]) -> Result<Self, Stop> {
        let (whom, possible): (_, &[Right]) = match self.kind {
            Kind::Person => ("a person", &Right::OF_PEOPLE),
            Kind::Agent | Kind::Run => ("an agent", &Right::OF_AGENTS),
        };
        let names = |rights: &mut dyn Iterator<Item = &Right>| rights.map(Right::to_string).collect::<Vec<_>>();
        if let Some(right) = rights.iter().find(|right| !possible.contains(right)) {
            let possible = names(&mut possible.iter()).join(", ");
            return Err(Stop::Usage(format!("`{right}` cannot be granted to {whom}, whose rights are: {possible}")));
        }
        let known = all_destinations(settings);
        if let Some(name) = destinations.iter().find(|name| !known.contains(&name.as_str())) {
            return Err(Stop::Usage(format!(
                "`{name}` is no destination of this site, which has: {}",
                known.join(", ")
            )));
        }
        let grants = names(&mut possible.iter().filter(|right| rights.contains(right)));
        Ok(Self { grants, destinations: destinations.to_vec(), ..self })
    }

    /// The site's destinations at which these rights would act, but may not.
    pub fn lacking_destinations(&self, settings: &Settings) -> Option<Lack> {
        let right = rights_in(&self.grants).into_iter().find(|right| right.reaches_readers())?;
        Lack::of(&self.grants, &self.destinations, right, &all_destinations(settings))
    }
}

impl Agent {
    pub fn has(&self, right: Right) -> bool {
        Lack::of(&self.grants, &[], right, &[]).is_none()
    }

    fn reach(&self, settings: &Settings) -> Reach {
        self.run.map_or(reach_of_any(settings), |_| reach_of_runs(settings, &settings.tasks[&self.task]))
    }

    /// Whether the rule of two would let its provider read the web for it.
    pub fn may_browse(&self, settings: &Settings) -> Result<(), Box<Denial>> {
        let exposure = Exposure::of(Reach { browses: true, ..self.reach(settings) }, &rights_in(&self.grants));
        rule_of_two(&self.task, &settings.tasks[&self.task], &exposure)
    }

    /// The one question that every request of an agent is asked. Its task must be in `settings`.
    pub fn may(&self, settings: &Settings, right: Right) -> Result<(), Box<Denial>> {
        let (name, task) = (&self.task, &settings.tasks[&self.task]);
        rule_of_two(name, task, &exposure_of_runs(settings, task))?;
        rule_of_two(name, task, &exposure_of_token(settings, &self.grants))?;

        let touched = if right.reaches_readers() { all_destinations(settings) } else { Vec::new() };
        let Some(lack) = Lack::of(&self.grants, &self.destinations, right, &touched) else { return Ok(()) };
        let grants = [self.grants.clone(), lack.rights.iter().map(Right::to_string).collect()].concat();
        let destinations = [&self.destinations[..], &lack.destinations].concat();
        let exposure = Exposure::of(self.reach(settings), &rights_in(&grants));
        let repair = if self.run.is_some() {
            let (key, list) = if lack.rights.is_empty() { ("destinations", destinations) } else { ("grants", grants) };
            format!("the operator can set `{key} = {list:?}` under [tasks.{name}] in {FILE_NAME}")
        } else {
            let flags = Lack { rights: rights_in(&grants), destinations }.flags();
            format!("the operator can run `copydesk token create --task {name} {flags}`")
        };
        let repair = match rule_of_two(name, task, &exposure) {
            Ok(()) => repair,
            Err(then) => format!("{repair}, but then {then}"),
        };
        let message = format!("this token lacks {lack}");
        Err(Box::new(Denial { code: "missing_grant", message, missing: Some(lack), repair }))
    }
}
