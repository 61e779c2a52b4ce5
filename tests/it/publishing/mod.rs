//! Destinations, and believing only them.

mod beliefs;
mod contract;
mod crashes;
mod deploy;
mod devto;
mod drift;
mod folder;
mod following;
mod live;
mod sitemap;
