//! Every figure is stated by a source that the article cites.
