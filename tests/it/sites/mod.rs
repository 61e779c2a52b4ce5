//! Moving in with a site generator.
