//! `copydesk guard`.
