//! Moves copydesk into a folder.
