//! What is wrong with the site, and how to mend it. Silence counts as a fault.

mod setup;
mod tasks;
mod work;

use anyhow::Result;
use serde::Serialize;

pub use self::tasks::TaskStatus;
use super::Site;
use crate::domain::language::Language;

/// One fault of a kind says what is wrong; a thousand would hide the others.
const SHOWN_OF_A_KIND: usize = 5;

#[derive(Clone, Debug, Default, Serialize)]
pub struct Health {
    pub faults: Vec<Fault>,
    /// Worth knowing, though nothing is wrong: a brake that the settings switch off, say.
    pub notes: Vec<String>,
    pub tasks: Vec<TaskStatus>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Fault {
    pub code: Ailment,
    pub message: String,
    /// How to mend it.
    pub help: String,
    /// The article that it is about.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub slug: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, strum::Display, strum::IntoStaticStr)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Ailment {
    Overdue,
    Batch,
    Drill,
    Stuck,
    Drift,
    Quiet,
    Inbox,
    Exposed,
    Permissions,
    Sandbox,
    Destination,
    Messages,
}

impl Ailment {
    pub fn headline(self, language: Language) -> &'static str {
        let (english, spanish) = match self {
            Self::Overdue => ("The nightly batch is overdue", "La tanda nocturna no se ha completado"),
            Self::Batch => ("The last batch had trouble", "La última tanda tuvo problemas"),
            Self::Drill => ("A brake failed its drill", "Un freno falló en el simulacro"),
            Self::Stuck => ("A delivery is stuck", "Una entrega está atascada"),
            Self::Drift => ("A page differs from the record", "Una página difiere del registro"),
            Self::Quiet => ("A task has gone quiet", "Una tarea no da señales"),
            Self::Inbox => ("Drafts are not being read", "Hay borradores que no se leen"),
            Self::Exposed => ("Unchecked files would go out", "Saldrían archivos sin revisar"),
            Self::Permissions => ("A permission is wrong", "Un permiso está mal"),
            Self::Sandbox => ("An agent cannot be contained", "No se puede aislar a un agente"),
            Self::Destination => ("A destination is not set up", "Un destino no está configurado"),
            Self::Messages => ("Messages are not going out", "Los avisos no están saliendo"),
        };
        language.say(english, spanish)
    }
}

impl Health {
    fn fault(&mut self, code: Ailment, message: impl Into<String>, help: impl Into<String>) -> &mut Fault {
        self.faults.push(Fault { code, message: message.into(), help: help.into(), slug: None });
        self.faults.last_mut().expect("it was just added")
    }
}

/// Takes the same time however many articles there are, and uses no network.
pub async fn health(site: &Site) -> Result<Health> {
    let mut health = Health::default();
    work::examine(site, &mut health).await?;
    tasks::examine(site, &mut health).await?;
    setup::examine(&site.settings, &mut health)?;
    Ok(health)
}
