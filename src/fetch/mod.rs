//! Reads cited sources over HTTP.
