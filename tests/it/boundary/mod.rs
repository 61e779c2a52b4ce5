//! What an agent cannot reach, and the one door that it can.

mod client;
mod facts;
mod grants;
mod hostile;
mod mcp;
mod rule_of_two;
mod sandbox;

use std::os::unix::fs::PermissionsExt;
use std::path::Path;

fn write_with_mode(path: &Path, contents: &str, mode: u32) {
    std::fs::create_dir_all(path.parent().unwrap()).unwrap();
    std::fs::write(path, contents).unwrap();
    std::fs::set_permissions(path, std::fs::Permissions::from_mode(mode)).unwrap();
}
