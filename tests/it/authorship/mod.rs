//! Who wrote an article.

mod attribution;
mod responses;
pub mod sample;
pub mod wire;
