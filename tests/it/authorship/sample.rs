//! An article with no figures and no links, so that only its authorship is in question.

pub const TITLE: &str = "La biblioteca del barrio abrirá también los domingos";

pub const PARAGRAPHS: [&str; 6] = [
    "La biblioteca municipal abrirá los domingos a partir del otoño, según anunció su directora tras una reunión con \
     las asociaciones de vecinos, que llevaban años pidiendo un horario más amplio para quienes trabajan entre semana.",
    "El cambio llega después de un verano en el que las salas de estudio se llenaron desde primera hora. Muchos \
     estudiantes acababan sentados en la escalera, con los apuntes sobre las rodillas y el ordenador enchufado al pasillo.",
    "La plantilla ha aceptado los nuevos turnos a cambio de refuerzos en el mostrador de préstamo. Los sindicatos \
     recuerdan, sin embargo, que el edificio sigue esperando la reforma de la calefacción y de los aseos de la planta baja.",
    "Entre las novedades habrá un club de lectura infantil, talleres de encuadernación y un servicio de reparto a \
     domicilio para personas mayores, que podrán encargar sus libros por teléfono y devolverlos del mismo modo.",
    "Los comercios de la plaza ven la medida con buenos ojos. La dueña del quiosco confía en que el trasiego de \
     lectores anime unas mañanas que hasta ahora transcurrían con las persianas bajadas y las terrazas vacías.",
    "El ayuntamiento revisará el horario en primavera y decidirá entonces si lo extiende a otros barrios.",
];

pub fn body() -> String {
    PARAGRAPHS.join("\n\n")
}

pub fn article_with(title: &str, body: &str) -> String {
    format!("---\ntitle: \"{title}\"\nlang: es\n---\n\n{body}\n")
}

pub fn article() -> String {
    article_with(TITLE, &body())
}
