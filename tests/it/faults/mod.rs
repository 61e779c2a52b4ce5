//! Kills, full disks, wrong clocks and restores.

mod backup;
mod chaos;
mod machine;
mod reference;
