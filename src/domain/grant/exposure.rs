//! The rule of two. Text from a stranger can steer an agent, so one that reads it must not also have both something
//! worth stealing and a way to act.

use serde::Serialize;

use super::Right;

/// What copydesk gives an agent besides its token. One with its own scheduler gets none of the first three.
#[derive(Clone, Copy, Debug, Default)]
pub struct Reach {
    pub has_no_sandbox: bool,
    pub has_network: bool,
    /// Files or variables of the operator's, which may hold anything.
    pub has_belongings: bool,
    /// It has the model's provider read the web for it.
    pub browses: bool,
    /// What it writes goes live with no person's approval.
    pub publishes_unreviewed: bool,
}

/// For each of the three powers, what gives it. An empty list means that the agent lacks it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Exposure {
    pub untrusted_input: Vec<&'static str>,
    pub private_data: Vec<&'static str>,
    pub unreviewed_change: Vec<&'static str>,
}

impl Exposure {
    pub const BELONGINGS: &str = "what `read` or `env` lists";

    pub fn of(reach: Reach, rights: &[Right]) -> Self {
        let no_sandbox = (reach.has_no_sandbox, "`sandbox = false`");
        // A page can bring orders in, and its address can carry anything out.
        let web = [
            no_sandbox,
            (reach.has_network, "`network = true`"),
            (reach.browses, "the provider's own web tools"),
            (rights.contains(&Right::Sources), "the grant `sources`"),
            (rights.contains(&Right::Check), "the grant `check`"),
        ];
        let private = [
            no_sandbox,
            (rights.contains(&Right::Facts), "the grant `facts`"),
            (reach.has_belongings, Self::BELONGINGS),
        ];
        let publishing = [(reach.publishes_unreviewed, "publishing without approval")];
        let given = |causes: &[(bool, &'static str)]| causes.iter().filter(|(is, _)| *is).map(|(_, by)| *by).collect();
        Self {
            untrusted_input: given(&web),
            private_data: given(&private),
            unreviewed_change: given(&[&web[..], &publishing].concat()),
        }
    }

    /// Each power in words, with what gives it.
    pub fn powers(&self) -> [(&'static str, &[&'static str]); 3] {
        [
            ("reads untrusted input", &self.untrusted_input),
            ("reaches private data", &self.private_data),
            ("changes the world unreviewed", &self.unreviewed_change),
        ]
    }

    pub fn count(&self) -> usize {
        self.powers().iter().filter(|(_, causes)| !causes.is_empty()).count()
    }

    pub fn has_all_three(&self) -> bool {
        self.count() == 3
    }
}

impl std::fmt::Display for Exposure {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let had = self.powers().into_iter().filter(|(_, causes)| !causes.is_empty());
        let had: Vec<_> = had.map(|(power, causes)| format!("{power} ({})", causes.join(", "))).collect();
        f.write_str(&had.join(", "))
    }
}

/// What a run gets when its task names no grants: the web, or the facts if it holds private data already.
pub fn usual_rights(reach: Reach) -> Vec<Right> {
    let all_but = |left_out: &[Right]| Right::OF_AGENTS.into_iter().filter(|right| !left_out.contains(right)).collect();
    let for_the_web: Vec<_> = all_but(&[Right::Facts]);
    if Exposure::of(reach, &[]).has_all_three() {
        // It runs only once the risk is accepted, and then there is nothing left to withhold.
        Right::OF_AGENTS.into()
    } else if Exposure::of(reach, &for_the_web).has_all_three() {
        all_but(&[Right::Sources, Right::Check])
    } else {
        for_the_web
    }
}
