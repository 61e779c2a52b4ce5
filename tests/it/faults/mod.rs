//! Kills, full disks, wrong clocks and restores.

mod backup;
mod chaos;
mod limits;
mod machine;
mod reference;
mod unfinished;
