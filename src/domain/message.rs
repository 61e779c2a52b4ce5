//! What copydesk tells a site's owner: the night's digest, and requests for approval. All of it is plain text.

use serde::{Deserialize, Serialize};

use super::language::Language;
use super::lifecycle::Standing;
use super::spend::Money;

/// With the lengths below, this keeps a message within the 4,096 bytes that ntfy and Telegram take.
const NAMED: usize = 4;
const LONGEST_QUOTE: usize = 160;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Message {
    pub title: String,
    pub body: String,
    /// A path on the desk.
    pub path: String,
    /// Something is wrong, or somebody is needed.
    pub is_urgent: bool,
}

/// What has happened since the last digest.
#[derive(Clone, Debug, Default)]
pub struct Digest {
    /// How many, and the first few.
    pub published: (usize, Vec<Standing>),
    pub quarantined: (usize, Vec<Standing>),
    pub waiting: usize,
    pub waiting_for_a_person: usize,
    pub turned_away: usize,
    pub gate_refusals: i64,
    pub degraded_runs: i64,
    /// Runs that crashed, were cut off, or produced nothing.
    pub failed_runs: i64,
    pub calls: i64,
    pub unpriced_calls: i64,
    pub spend: Money,
    pub figures: usize,
    pub links: usize,
    pub pages: usize,
    pub brakes: usize,
    /// What `status` has against the site.
    pub faults: Vec<String>,
}

impl Digest {
    pub const NAMED: usize = NAMED;

    pub fn message(&self, language: Language) -> Message {
        let say = |english, spanish| language.say(english, spanish);
        let mut lines: Vec<_> = self.faults.iter().take(NAMED).map(|fault| format!("⚠ {}", quote(fault))).collect();
        lines.push(format!("{}: {}", say("Published", "Publicados"), self.published.0));
        lines.extend(list(&self.published, |standing| {
            let late = standing.reason.as_ref().map(|_| say(" (late)", " (con retraso)"));
            format!("{}{}", quote(&standing.title), late.unwrap_or_default())
        }));
        lines.push(format!("{}: {}", say("Quarantined", "En cuarentena"), self.quarantined.0));
        lines.extend(list(&self.quarantined, |standing| {
            let reason = standing.reason.as_deref().unwrap_or_default();
            format!("{} — {}", quote(&standing.title), language.say(quote(reason), language.set_aside(reason).into()))
        }));

        let Self {
            waiting, waiting_for_a_person: person, gate_refusals, degraded_runs, failed_runs, spend, calls, ..
        } = self;
        let Self { figures, links, pages, brakes, turned_away, unpriced_calls, .. } = self;
        lines.push(language.say(
            format!(
                "Waiting: {waiting} (for a person: {person})\nFiles turned away: {turned_away}\nGate refusals: {gate_refusals}\n\
                 Degraded runs: {degraded_runs} · Failed runs: {failed_runs}\nSpend: {spend} (calls: {calls}, unpriced: {unpriced_calls})\n\
                 Examined: figures {figures}, links {links}, pages {pages}, drills {brakes}"
            ),
            format!(
                "En espera: {waiting} (de una persona: {person})\nArchivos rechazados: {turned_away}\nRechazos por cupo: {gate_refusals}\n\
                 Ejecuciones degradadas: {degraded_runs} · Fallidas: {failed_runs}\nGasto: {spend} (llamadas: {calls}, sin precio: {unpriced_calls})\n\
                 Examinado: cifras {figures}, enlaces {links}, páginas {pages}, simulacros {brakes}"
            ),
        ));
        let is_urgent = !self.faults.is_empty();
        let title = if is_urgent {
            say("something is wrong", "algo va mal")
        } else {
            say("the night's batch is done", "la tanda de la noche terminó")
        };
        Message { title: title.into(), body: lines.join("\n"), path: String::new(), is_urgent }
    }
}

/// Asks for a person's approval of `waiting`, which is not empty.
pub fn request(waiting: Vec<Standing>, language: Language) -> Message {
    let path = if let [only] = &waiting[..] { format!("articles/{}", only.slug) } else { String::new() };
    let title = format!("{}: {}", language.say("waiting for approval", "a la espera de aprobación"), waiting.len());
    let body = list(&(waiting.len(), waiting), |standing| quote(&standing.title)).join("\n");
    Message { title, body, path, is_urgent: true }
}

fn list((count, first): &(usize, Vec<Standing>), line: impl Fn(&Standing) -> String) -> Vec<String> {
    let named = first.iter().take(NAMED).map(|standing| format!("• {}", line(standing)));
    named.chain((*count > NAMED).then(|| format!("• +{}", count - NAMED))).collect()
}

/// An agent's words, on one short line, so that they cannot pass for a line of the digest.
fn quote(text: &str) -> String {
    let line = text
        .split(|c: char| c.is_control() || c.is_whitespace())
        .filter(|word| !word.is_empty())
        .collect::<Vec<_>>()
        .join(" ");
    let end = line.floor_char_boundary(LONGEST_QUOTE);
    format!("{}{}", &line[..end], if end < line.len() { "…" } else { "" })
}
