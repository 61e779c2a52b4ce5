//! Destinations, and believing only them.

mod contract;
mod crashes;
mod deploy;
mod devto;
mod folder;
mod live;
mod sitemap;
