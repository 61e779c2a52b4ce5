//! Rules over a parsed shell command.
