//! The languages that copydesk speaks to a site's owner.

use super::finding::Check;
use super::lifecycle::State;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Language {
    #[default]
    English,
    Spanish,
}

impl Language {
    /// From a tag such as `es-MX`. Any other language gets English.
    pub fn of(tag: Option<&str>) -> Self {
        if primary_subtag(tag.unwrap_or_default()) == "es" { Self::Spanish } else { Self::English }
    }

    /// Every text stands beside its translation, so none can go missing.
    pub fn say<T>(self, english: T, spanish: T) -> T {
        match self {
            Self::English => english,
            Self::Spanish => spanish,
        }
    }

    pub fn state(self, state: State) -> &'static str {
        match state {
            State::Draft => self.say("Draft", "Borrador"),
            State::Verified => self.say("Verified", "Verificado"),
            State::Ready => self.say("Ready", "Listo"),
            State::Published => self.say("Published", "Publicado"),
            State::Quarantined => self.say("Quarantined", "En cuarentena"),
            State::Retracted => self.say("Retracted", "Retirado"),
            State::Replaced => self.say("Replaced", "Sustituido"),
        }
    }

    pub fn check(self, check: Check) -> &'static str {
        match check {
            Check::Secrets => self.say("Secrets", "Secretos"),
            Check::Markup => self.say("Markup", "Marcado"),
            Check::Links => self.say("Links", "Enlaces"),
            Check::Figures => self.say("Figures", "Cifras"),
            Check::Headline => self.say("Headline", "Titular"),
            Check::Model => self.say("Model", "Modelo"),
            Check::Approval => self.say("Approval", "Aprobación"),
            Check::Schedule => self.say("Date", "Fecha"),
            Check::Quota => self.say("Quota", "Cupo"),
            Check::Live => self.say("Delivery", "Entrega"),
        }
    }

    /// What a failure of `check` means, in a few words.
    pub fn failure(self, check: Check) -> &'static str {
        match check {
            Check::Secrets => self.say("It holds what looks like a secret", "Contiene algo que parece un secreto"),
            Check::Markup => self.say("It holds markup that is not allowed", "Contiene marcado no permitido"),
            Check::Links => self.say("A link is not allowed", "Un enlace no está permitido"),
            Check::Figures => self.say("Its sources do not support a figure", "Sus fuentes no respaldan una cifra"),
            Check::Headline => {
                self.say("A headline number is not in the text", "Una cifra del titular no está en el texto")
            }
            Check::Model => self.say("The expected model did not write it", "No lo escribió el modelo previsto"),
            Check::Approval => self.say("Nobody approved it in time", "Nadie lo aprobó a tiempo"),
            Check::Schedule | Check::Quota => self.say("It waited too long", "Esperó demasiado"),
            Check::Live => self.say("Its destination cannot take it", "Su destino no puede recibirlo"),
        }
    }

    /// What a hold by `check` means, in a few words.
    pub fn wait(self, check: Check) -> &'static str {
        match check {
            Check::Model => self.say("No record says who wrote it", "No consta quién lo escribió"),
            Check::Approval => self.say("It waits for approval", "Espera aprobación"),
            Check::Schedule => self.say("It waits for its date", "Espera su fecha"),
            Check::Quota => self.say("It waits for a slot", "Espera un hueco en el cupo"),
            Check::Live => self.say("Its destination cannot take it yet", "Su destino aún no puede recibirlo"),
            _ => self.say("A source could not be read", "No se pudo leer una fuente"),
        }
    }

    /// Why a revision was quarantined, from the reason in its history.
    pub fn set_aside(self, reason: &str) -> &'static str {
        match reason.split_once(": ").and_then(|(check, _)| check.parse().ok()) {
            Some(check) => self.failure(check),
            None if reason.starts_with(super::admission::REJECTED) => {
                self.say("A person rejected it", "Una persona lo rechazó")
            }
            None if reason.starts_with(super::lifecycle::RAN_OUT) => {
                self.say("It could not be checked", "No se pudo comprobar")
            }
            None => self.say("It was set aside", "Se apartó"),
        }
    }
}

/// The `es` of `es-MX` or `ES_mx`.
pub fn primary_subtag(tag: &str) -> String {
    tag.trim().split(['-', '_']).next().unwrap_or_default().to_lowercase()
}
