//! What copydesk serves over HTTP.
